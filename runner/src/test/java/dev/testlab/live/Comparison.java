package dev.testlab.live;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.testlab.Model;
import dev.testlab.live.LiveOracle.Findings;
import dev.testlab.runner.Failure;
import dev.testlab.runner.Options;
import dev.testlab.runner.Result;
import dev.testlab.runner.Testlab;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the oracle and Testlab say of one program.
 *
 * @param expected the properties that the oracle can violate
 * @param found the properties that Testlab calls violated
 * @param report what Testlab said, in its own words
 */
record Comparison(
    Program program,
    Map<String, String> parameters,
    Set<String> expected,
    Set<String> found,
    Outcome outcome,
    String report) {

  enum Outcome {
    VERIFIED,
    VIOLATED,
    REFUSED,
    FALSE_VERIFIED,
    FALSE_VIOLATED,
    /** Testlab threw, or gave up although it had no budget. */
    NO_VERDICT;

    boolean isWrong() {
      return this != VERIFIED && this != VIOLATED && this != REFUSED;
    }
  }

  static Comparison of(Program program, CompiledPrograms compiled)
      throws IOException, ReflectiveOperationException {
    Map<String, String> parameters;
    Findings findings;
    try (URLClassLoader loader = compiled.newLoader()) {
      var live = loader.loadClass(program.oracleClassName()).asSubclass(Model.class);
      Findings survey = LiveOracle.judge(live, Map.of());
      parameters = AllowedViews.draw(program.seed(), survey.views());
      findings = LiveOracle.judge(live, parameters);
      if (!findings.views().equals(survey.views())) {
        throw new AssertionError("the oracle saw other views the second time");
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("seed " + program.seed() + "\n" + program.oracleSource(), e);
    }
    Options options = Options.defaults().threads(1).keepGoing(true).out(compiled.out());
    for (var parameter : parameters.entrySet()) {
      options = options.param(parameter.getKey(), parameter.getValue());
    }
    Set<String> expected = findings.violated();
    try (URLClassLoader loader = compiled.newLoader()) {
      Model model = (Model) loader.loadClass(program.className()).getConstructor().newInstance();
      Result result = Testlab.explore(model, options);
      Set<String> found =
          result.failures().stream().map(Failure::invariant).collect(toCollection(TreeSet::new));
      // Beside the exception that ends every run, Testlab may or may not list these.
      found.removeAll(findings.unmet());
      return new Comparison(
          program, parameters, expected, found, judge(result, expected, found), result.toString());
    } catch (IllegalArgumentException e) {
      return new Comparison(program, parameters, expected, Set.of(), Outcome.REFUSED, e.toString());
    } catch (AssertionError | LinkageError | RuntimeException e) {
      return new Comparison(
          program, parameters, expected, Set.of(), Outcome.NO_VERDICT, stackTrace(e));
    }
  }

  private static Outcome judge(Result result, Set<String> expected, Set<String> found) {
    return switch (result.verdict()) {
      case VERIFIED -> expected.isEmpty() ? Outcome.VERIFIED : Outcome.FALSE_VERIFIED;
      case VIOLATED ->
          !expected.isEmpty() && expected.containsAll(found)
              ? Outcome.VIOLATED
              : Outcome.FALSE_VIOLATED;
      case ERROR -> Outcome.REFUSED;
      default -> Outcome.NO_VERDICT;
    };
  }

  private static String stackTrace(Throwable thrown) {
    StringWriter text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  @Override
  public String toString() {
    String arguments =
        parameters.entrySet().stream()
            .map(parameter -> "-p '" + parameter + "'")
            .collect(joining(" "));
    return """
    seed %s (%s): %s. The oracle violates %s, and Testlab %s.
    %s
    ./testlab explore %s.java --keep-going %s

    %s
    """
        .formatted(
            program.seed(),
            program.kind(),
            outcome,
            expected,
            found,
            program.source(),
            program.className(),
            arguments,
            report);
  }
}
