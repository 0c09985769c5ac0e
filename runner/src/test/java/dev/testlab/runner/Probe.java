package dev.testlab.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;

/**
 * Lets a test see what a model's code was given. Testlab rebuilds the lists and counters that a
 * model captures, but not a stream.
 */
final class Probe {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final PrintStream stream = new PrintStream(bytes, true, UTF_8);

  /** Returns true, so that it can be a property. */
  boolean note(Object value) {
    stream.println(value);
    return true;
  }

  List<String> all() {
    return bytes.toString(UTF_8).lines().toList();
  }

  Set<String> distinct() {
    return Set.copyOf(all());
  }
}
