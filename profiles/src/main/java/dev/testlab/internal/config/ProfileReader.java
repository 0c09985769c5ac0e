package dev.testlab.internal.config;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.reports.Category;
import dev.testlab.internal.runner.StrategyKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Reads the profiles of one file, and turns each range of parameters into a job per combination.
 */
final class ProfileReader {
  static final List<String> KEYS =
      List.of(
          "models",
          "replay",
          "strategy",
          "swarm",
          "database",
          "seed",
          "budgets",
          "incomplete",
          "checkpoints",
          "block");
  static final List<String> MODEL_KEYS =
      List.of("model", "parameters", "strategy", "swarm", "database", "budgets");

  /** In the whole file. */
  private static final int MAX_JOBS = 10_000;

  private static final Pattern RANGE =
      Pattern.compile("\\s*(-?\\d{1,18})\\s*\\.\\.\\s*(-?\\d{1,18})\\s*");

  private final Config config;
  private int jobCount;

  ProfileReader(Config config) {
    this.config = config;
  }

  Profile read(String name, Yaml profile) {
    profile.only(KEYS);
    Budgets budgets = Budgets.DEFAULT.with(profile.get("budgets").only(Budgets.KEYS));
    Job defaults =
        new Job(
            "",
            Map.of(),
            strategy(profile, StrategyKind.AUTO),
            profile.get("swarm").or(false, Yaml::bool),
            budgets,
            database(profile, ""));
    List<Job> jobs = new ArrayList<>();
    profile.get("models").items().forEach(entry -> addJobs(entry, defaults, jobs));
    boolean replays = profile.get("replay").or(false, Yaml::bool);
    if (jobs.isEmpty() && !replays) {
      throw profile.mistake(
          "the profile " + name + " checks nothing; list its models, or add 'replay: true'");
    }
    if (defaults.swarm() && jobs.stream().noneMatch(job -> job.strategy().isSeeded())) {
      throw needsSeeds(profile);
    }
    return new Profile(
        name,
        jobs,
        replays,
        profile
            .get("seed")
            .or(
                OptionalLong.empty(),
                seed -> OptionalLong.of(seed.integer(Long.MIN_VALUE, Long.MAX_VALUE))),
        budgets,
        profile
            .get("incomplete")
            .or("fail", value -> value.oneOf(List.of("fail", "pass")))
            .equals("fail"),
        profile
            .get("block")
            .or(EnumSet.complementOf(EnumSet.of(Category.KNOWN)), ProfileReader::categories),
        profile
            .get("checkpoints")
            .or(Optional.<Path>empty(), folder -> Optional.of(config.path(folder)))
            .orElse(null));
  }

  private static InputException needsSeeds(Yaml owner) {
    return owner
        .get("swarm")
        .mistake("swarm varies seeded runs; set the strategy to random or pct");
  }

  private static StrategyKind strategy(Yaml owner, StrategyKind fallback) {
    return owner
        .get("strategy")
        .or(fallback, value -> StrategyKind.parse(value.oneOf(StrategyKind.words())));
  }

  /**
   * A URL has a password, and so comes from the command line and not from a file that is shared.
   */
  private static String database(Yaml owner, String fallback) {
    return owner.get("database").or(fallback, value -> value.oneOf(List.of("h2", "postgresql")));
  }

  private static EnumSet<Category> categories(Yaml list) {
    List<String> words = Stream.of(Category.values()).map(Category::word).toList();
    EnumSet<Category> categories = EnumSet.noneOf(Category.class);
    list.items()
        .forEach(
            item -> categories.add(Category.valueOf(item.oneOf(words).toUpperCase(Locale.ROOT))));
    return categories;
  }

  private void addJobs(Yaml entry, Job defaults, List<Job> jobs) {
    Yaml details = entry.isScalar() ? new Yaml(null, "", 0) : entry.only(MODEL_KEYS);
    Yaml name = entry.isScalar() ? entry : entry.get("model");
    String model = name.text().endsWith(".java") ? config.path(name).toString() : name.text();
    StrategyKind strategy = strategy(details, defaults.strategy());
    boolean isSeeded = strategy.isSeeded();
    boolean swarm = details.get("swarm").or(isSeeded && defaults.swarm(), Yaml::bool);
    if (swarm && !isSeeded) {
      throw needsSeeds(details);
    }
    Budgets budgets = defaults.budgets().with(details.get("budgets").only(Budgets.KEYS_OF_A_MODEL));
    for (Map<String, String> parameters : combinations(details.get("parameters"))) {
      requireFew(++jobCount, entry);
      jobs.add(
          new Job(
              model, parameters, strategy, swarm, budgets, database(details, defaults.database())));
    }
  }

  /**
   * In the order of the parameters' names, so that the order of keys in the file does not matter.
   */
  private static List<Map<String, String>> combinations(Yaml parameters) {
    List<Map<String, String>> combinations = List.of(Map.of());
    for (Map.Entry<String, Yaml> parameter : new TreeMap<>(parameters.entries()).entrySet()) {
      List<String> values = values(parameter.getValue());
      requireFew((long) combinations.size() * values.size(), parameters);
      List<Map<String, String>> longer = new ArrayList<>();
      for (Map<String, String> combination : combinations) {
        for (String value : values) {
          longer.add(new TreeMap<>(combination));
          longer.get(longer.size() - 1).put(parameter.getKey(), value);
        }
      }
      combinations = longer;
    }
    return combinations;
  }

  /** Inside a list a text is never a range, so there is a way to pass one that looks like it. */
  private static List<String> values(Yaml parameter) {
    Matcher range = RANGE.matcher(parameter.isList() ? "" : parameter.text());
    List<String> values;
    if (range.matches()) {
      long first = Long.parseLong(range.group(1));
      long last = Long.parseLong(range.group(2));
      requireFew(last - first + 1, parameter);
      values = LongStream.rangeClosed(first, last).mapToObj(Long::toString).toList();
    } else {
      values = parameter.items().stream().map(Yaml::text).distinct().toList();
    }
    if (values.isEmpty()) {
      throw parameter.mistake("this parameter has no value, so the model would not be checked");
    }
    return values;
  }

  private static void requireFew(long jobs, Yaml where) {
    if (jobs > MAX_JOBS) {
      throw where.mistake("the file asks for more than " + MAX_JOBS + " searches");
    }
  }
}
