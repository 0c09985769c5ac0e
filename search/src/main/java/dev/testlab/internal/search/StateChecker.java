package dev.testlab.internal.search;

import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.space.StateSpace;
import dev.testlab.internal.space.Truth;
import dev.testlab.internal.table.Move;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks states against the properties for one worker, and reports to the findings. Hot. */
public final class StateChecker {
  private static final int MAX_QUIET_OUTLOOKS = 1 << 16;

  private final StateSpace space;
  private final Semantics semantics;
  private final Findings findings;
  private final Statistics statistics;
  private final PropertySpec.Kind[] kinds;
  private final int[] atEnds;
  private final int[] liveness;
  private final boolean judgesEnds;

  /** By liveness property, so that only a state that would be a better finding is looked into. */
  private final Findings.@Nullable Finding[] best;

  private final boolean[] reached;
  private final long[] counts;

  /** Outlooks that gave nothing to report, each in the place that its hash picks. */
  private long[] quietOutlooks = new long[16];

  private int quietMisses;

  /** The depth at which each property was first violated; deeper violations are of no interest. */
  private final int[] violatedAt;

  public StateChecker(StateSpace space, Findings findings, Statistics statistics) {
    this.statistics = statistics;
    this.space = space;
    this.semantics = space.semantics();
    this.findings = findings;
    List<PropertySpec> properties = semantics.definition.properties();
    this.kinds = new PropertySpec.Kind[properties.size()];
    Arrays.setAll(kinds, property -> properties.get(property).kind());
    this.atEnds = semantics.definition.propertiesOf(kind -> kind == PropertySpec.Kind.AT_END);
    this.liveness = semantics.definition.propertiesOf(PropertySpec.Kind::isLiveness);
    this.judgesEnds = semantics.definition.judgesEnds();
    this.best = new Findings.Finding[kinds.length];
    this.reached = new boolean[kinds.length];
    this.counts = new long[kinds.length];
    this.violatedAt = new int[kinds.length + 1];
    Arrays.fill(violatedAt, Integer.MAX_VALUE);
  }

  /** Checks a new state, reached from {@code parent} by its move number {@code ordinal}. */
  public void checkNew(int[] states, int at, int depth, long parent, int ordinal) {
    long outlook = semantics.properties.outlook(states, at);
    if (outlook == 0 || quietOutlooks[placeOf(outlook)] != outlook) {
      checkUnfamiliar(outlook, states, at, depth, parent, ordinal);
    }
  }

  private void checkUnfamiliar(
      long outlook, int[] states, int at, int depth, long parent, int ordinal) {
    boolean quiet = true;
    for (int property = 0; property < kinds.length; property++) {
      if (kinds[property] != PropertySpec.Kind.AT_END) {
        quiet &= check(property, states, at, depth, parent, ordinal);
      }
    }
    if (quiet) {
      if (quietOutlooks.length < MAX_QUIET_OUTLOOKS && ++quietMisses > quietOutlooks.length / 4) {
        quietOutlooks = new long[8 * quietOutlooks.length];
      }
      quietOutlooks[placeOf(outlook)] = outlook;
    }
  }

  private int placeOf(long outlook) {
    long hash = (outlook * 0x9E3779B97F4A7C15L) >>> Integer.SIZE;
    return (int) ((hash * quietOutlooks.length) >>> Integer.SIZE);
  }

  /** Like {@link #checkNew}, for a state outside the assumptions. */
  public void checkExcluded(int[] state, int depth, long parent, int ordinal) {
    space.inspect(state, 0);
    checkNew(state, 0, depth, parent, ordinal);
  }

  /** Checks {@code state}, which is about to be expanded, as an end and as a way into a cycle. */
  public void checkEnd(int[] states, int at, int depth, long state) {
    if (judgesEnds) {
      judge(states, at, depth, state);
    }
  }

  private void judge(int[] states, int at, int depth, long state) {
    boolean isEnd = space.isEnd(states, at);
    for (int i = 0; isEnd && i < atEnds.length; i++) {
      check(atEnds[i], states, at, depth, state, Findings.NO_MOVE);
    }
    for (int property : liveness) {
      Findings.Finding known = best[property];
      if (semantics.obligations.isOwed(property, states, at)
          && (known == null
              || finding(property, states, at, depth, state, Findings.NO_MOVE).isBefore(known))
          && (isEnd
              ? semantics.ends.isFinal(property, states, at)
              : space.leadsToFairCycle(property, states, at))) {
        Findings.Finding found = finding(property, states, at, depth, state, Findings.NO_MOVE);
        best[property] = found;
        findings.add(found);
      }
    }
  }

  private Findings.Finding finding(
      int property, int[] states, int at, int depth, long state, int ordinal) {
    return new Findings.Finding(
        property,
        depth,
        semantics.layout.faultsUsed(states, at),
        semantics.fingerprint(states, at),
        state,
        ordinal);
  }

  /** Adds {@code weight} to the frequency of each {@code sometimes} that holds in a state. */
  public void count(int[] states, int at, long weight) {
    for (int property = 0; property < kinds.length; property++) {
      if (kinds[property] == PropertySpec.Kind.SOMETIMES
          && semantics.properties.truth(property, states, at) == Truth.TRUE) {
        counts[property] += weight;
      }
    }
  }

  public void publishCounts() {
    for (int property = 0; property < kinds.length; property++) {
      if (counts[property] > 0) {
        statistics.add(property, counts[property]);
        counts[property] = 0;
      }
    }
  }

  /** Reports that {@code move} throws in a state. */
  public void reportThrow(int[] states, int at, Move move, int depth, long parent, int ordinal) {
    if (depth <= violatedAt[kinds.length]) {
      violatedAt[kinds.length] = depth;
      int faults = semantics.layout.faultsUsed(states, at) + move.faults();
      findings.add(
          new Findings.Finding(
              kinds.length,
              depth,
              faults,
              semantics.fingerprint(states, at) + move.event.hash,
              parent,
              ordinal));
    }
  }

  /** Returns false if the property is violated. */
  private boolean check(int property, int[] states, int at, int depth, long state, int ordinal) {
    statistics.recordView(semantics, property, states, at);
    Truth truth = semantics.ends.truth(property, states, at);
    if (truth.violates(kinds[property])) {
      if (depth <= violatedAt[property]) {
        violatedAt[property] = depth;
        findings.add(finding(property, states, at, depth, state, ordinal));
      }
      return false;
    }
    if (truth == Truth.TRUE && !reached[property]) {
      reached[property] = true;
      findings.markReached(property);
    }
    return true;
  }
}
