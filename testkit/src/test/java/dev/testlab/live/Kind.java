package dev.testlab.live;

import java.util.List;
import java.util.stream.Stream;

/** What a generated program is about, which decides the topics that its nodes draw on. */
@SuppressWarnings("ImmutableEnumChecker") // The list is immutable.
enum Kind {
  /** No hash order, no {@code ==} and nothing shared: copying cannot change the outcome. */
  TAME("list", "deque", "sorted", "linked", "colors", "lookup", "alias", "equality"),
  COPIES("frozenList", "frozenSet", "frozenMap", "listWrapper", "mapWrapper", "recent"),
  HASH_ORDER("stringSet", "numberSet", "stringMap", "numberMap", "localTable", "setWrapper"),
  ANY_ORDER("setOf", "mapOf", "constantSet", "colorSet", "colorMap", "localAny", "seededTable"),
  IDENTITY("sameString", "sameBox", "sameRecord", "sentinel", "sameElement"),
  MIXED(COPIES, HASH_ORDER, ANY_ORDER, IDENTITY),
  /** Steps change statics, but no outcome depends on them. */
  IDLE_STATICS("idleStatic"),
  STATICS("counter", "flag", "log", "cache"),
  SHARED("store", "readStore", "ownConstant");

  private final List<String> topics;

  Kind(String... topics) {
    this.topics = List.of(topics);
  }

  Kind(Kind first, Kind... rest) {
    this(
        Stream.concat(Stream.of(first), Stream.of(rest))
            .flatMap(kind -> kind.topics().stream())
            .toArray(String[]::new));
  }

  List<String> topics() {
    return topics;
  }

  /** Tells whether the program shares objects or mutable statics, so Testlab may refuse it. */
  boolean shares() {
    return this == IDLE_STATICS || this == STATICS || this == SHARED;
  }
}
