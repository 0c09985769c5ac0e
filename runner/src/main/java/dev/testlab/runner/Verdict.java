package dev.testlab.runner;

/** What an exploration says of a model. Later releases may add verdicts. */
public enum Verdict {
  /** The whole state space was covered, and every property holds. */
  VERIFIED,
  /** A property is violated, or a handler threw. */
  VIOLATED,
  /** A budget or an interrupt ended the search before it found a violation. */
  INCOMPLETE,
  /** The model cannot be checked: it is nondeterministic, hangs, or holds what cannot be copied. */
  ERROR,
  /** A seeded search found no violation. That is no proof: see {@link Result#failureRateBound}. */
  SAMPLED
}
