package dev.testlab.internal.search;

import java.util.BitSet;
import java.util.List;

/**
 * What a search covered and found.
 *
 * @param depth every state within this many steps of the start was checked; -1 if not even the
 *     start
 * @param reached the indexes of the {@code sometimes} properties that held somewhere
 */
public record Coverage(
    Stop stop,
    long states,
    long transitions,
    int depth,
    List<Counterexample> counterexamples,
    BitSet reached) {}
