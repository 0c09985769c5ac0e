package dev.testlab.internal.config;

import dev.testlab.internal.model.InputException;
import dev.testlab.internal.reports.KnownFailure;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a {@code known-failures.yaml}. */
final class KnownFailures {
  private static final int VERSION = 1;

  private KnownFailures() {}

  static List<KnownFailure> read(Path file) {
    return YamlFile.read(file, KnownFailures::entries);
  }

  private static List<KnownFailure> entries(Yaml root) {
    Yaml list = root;
    if (!root.isList()) {
      root.requireVersion(VERSION);
      list = root.only(List.of("version", "failures")).get("failures");
    }
    Map<String, KnownFailure> entries = new LinkedHashMap<>();
    for (Yaml entry : list.items()) {
      entry.only(List.of("signature", "issue", "owner", "expires"));
      KnownFailure known =
          new KnownFailure(
              entry.get("signature").text().strip(),
              entry.get("issue").text(),
              entry.get("owner").text(),
              entry.get("expires").parse(KnownFailures::date));
      if (entries.put(known.signature(), known) != null) {
        throw entry.mistake("the signature " + known.signature() + " is listed twice");
      }
    }
    return List.copyOf(entries.values());
  }

  /** Tools that rewrite YAML turn a date into a timestamp. */
  private static LocalDate date(String text) {
    try {
      return LocalDate.parse(text.strip().replaceFirst("[T ]\\d\\d:\\d\\d.*", ""));
    } catch (DateTimeParseException e) {
      throw new InputException(
          "'" + text + "' is not a date written as year-month-day, such as 2027-01-31", e);
    }
  }
}
