package dev.testlab.junit;

import dev.testlab.Model;
import dev.testlab.runner.Options;
import dev.testlab.runner.Result;
import dev.testlab.runner.Testlab;
import dev.testlab.runner.Verdict;
import java.util.Locale;

/**
 * Assertions on the exploration of a model, as in {@code ModelCheck.explore(new
 * Checkout()).assertVerified()}. The message of a failed one has the readable trace and the command
 * that replays it.
 */
public final class ModelCheck {
  private final Result result;

  private ModelCheck(Result result) {
    this.result = result;
  }

  /** Explores {@code model} with the default options. */
  public static ModelCheck explore(Model model) {
    return explore(model, Options.defaults());
  }

  /** Explores {@code model}. */
  public static ModelCheck explore(Model model, Options options) {
    return new ModelCheck(Testlab.explore(model, options));
  }

  public Result result() {
    return result;
  }

  /**
   * Asserts that the whole state space was covered and every property holds. It fails on a search
   * that is incomplete or only sampled, and on a vacuous model.
   */
  public void assertVerified() {
    assertClean(Verdict.VERIFIED);
  }

  /**
   * Asserts that a seeded search found no violation, and reached every {@code sometimes} and some
   * end for every {@code atEnd}.
   */
  public void assertSampled() {
    assertClean(Verdict.SAMPLED);
  }

  /**
   * Asserts that the property called {@code name} is violated. Unless the search keeps going, it
   * must be the first that is.
   */
  public void assertViolates(String name) {
    if (result.failures().stream().noneMatch(failure -> failure.invariant().equals(name))) {
      throw failure("a violation of " + name, result.failures().isEmpty() ? "" : " in another way");
    }
  }

  private void assertClean(Verdict expected) {
    if (result.verdict() != expected) {
      throw failure(word(expected), "");
    }
    if (!result.unreached().isEmpty()) {
      throw failure(
          word(expected),
          " only vacuously, since it never reaches " + String.join(", ", result.unreached()));
    }
  }

  private AssertionError failure(String expected, String how) {
    return new AssertionError(
        "expected "
            + expected
            + ", but the result is "
            + word(result.verdict())
            + how
            + "\n\n"
            + result);
  }

  private static String word(Verdict verdict) {
    return verdict.name().toLowerCase(Locale.ROOT);
  }
}
