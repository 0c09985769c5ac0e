package dev.testlab.internal.runner;

import static java.util.stream.Collectors.joining;

import dev.testlab.internal.learned.ReducedSearch;
import dev.testlab.internal.learned.Reduction;
import dev.testlab.internal.learned.Tuning;
import dev.testlab.internal.liveness.UnreducedSearch;
import dev.testlab.internal.model.InputException;
import dev.testlab.internal.model.Suggestions;
import dev.testlab.internal.search.Strategy;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The reductions that a user asks for.
 *
 * @param isAuto whether the search takes those that can pay, and not the {@code wanted} ones
 */
public record Reductions(boolean isAuto, Set<Reduction> wanted) {
  public static final Reductions AUTO = new Reductions(true, Set.of());
  public static final Reductions NONE = new Reductions(false, Set.of());

  public static Reductions parse(String text) {
    String list = text.strip().toLowerCase(Locale.ROOT);
    if (list.equals("auto") || list.equals("none")) {
      return list.equals("auto") ? AUTO : NONE;
    }
    List<String> words = Stream.of(Reduction.values()).map(Reduction::word).toList();
    Set<Reduction> wanted = EnumSet.noneOf(Reduction.class);
    for (String word : list.split(" *, *", -1)) {
      if (!words.contains(word)) {
        throw new InputException(
            "--reduction must be auto, none, or a comma list of "
                + String.join(", ", words)
                + "; not '"
                + word
                + "'."
                + Suggestions.didYouMean(word, words));
      }
      wanted.add(Reduction.valueOf(word.toUpperCase(Locale.ROOT)));
    }
    return new Reductions(false, wanted);
  }

  Strategy search() {
    if (isAuto) {
      return ReducedSearch.auto();
    }
    return wanted.isEmpty() ? UnreducedSearch.STRATEGY : ReducedSearch.of(wanted, Tuning.DEFAULT);
  }

  /** Checkpoints store this text. */
  String words() {
    if (wanted.isEmpty()) {
      return isAuto ? "auto" : "none";
    }
    return wanted.stream().map(Reduction::word).sorted().collect(joining(","));
  }
}
