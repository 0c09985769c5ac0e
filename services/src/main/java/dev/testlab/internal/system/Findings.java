package dev.testlab.internal.system;

import dev.testlab.internal.codec.Secrets;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What steps have shown that is no part of a state, and that a verdict must not do without. */
final class Findings {
  /** By the property that a call returns: something that an attempt of it threw. */
  final SortedMap<String, String> thrown = new TreeMap<>();

  /** The apps that have a periodic task. */
  final SortedSet<String> tickingApps = new TreeSet<>();

  /** The lines of the loops that are taken to be endless. */
  final SortedSet<String> polls = new TreeSet<>();

  /** Two steps that can use an object at once which is not thread-safe; or else empty. */
  String race = "";

  void save(Packer out, Secrets secrets) {
    out.each(
        thrown.entrySet(), entry -> out.text(entry.getKey()).text(secrets.scrub(entry.getValue())));
    out.each(tickingApps, out::text);
    out.each(polls, out::text);
    out.text(race);
  }

  void absorb(Unpacker in) {
    for (int left = in.count(); left > 0; left--) {
      thrown.put(in.text(), in.text());
    }
    tickingApps.addAll(in.list(in::text));
    polls.addAll(in.list(in::text));
    race = in.text();
  }
}
