package dev.testlab.internal.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The models that go by a short name. A jar lists its own in {@code META-INF/testlab/models}. */
public final class Catalog {
  /** One line of such a list: name, class and summary, with white space between them. */
  public record Entry(String name, String className, String summary) {}

  private Catalog() {}

  public static List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    try {
      for (URL list :
          Collections.list(
              Catalog.class.getClassLoader().getResources("META-INF/testlab/models"))) {
        try (InputStream in = list.openStream()) {
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .map(line -> line.split(" +", 3))
              .forEach(words -> entries.add(new Entry(words[0], words[1], words[2])));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return entries;
  }
}
