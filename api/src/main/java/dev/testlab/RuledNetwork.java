package dev.testlab;

import dev.testlab.internal.api.NetworkRules;

/** The one implementation of {@link Network}. */
record RuledNetwork(NetworkRules rules) implements Network, NetworkRules.Holder {
  RuledNetwork(boolean fifo, int maxDrops, int maxCopies, boolean keepsAll) {
    this(new NetworkRules(fifo, maxDrops, maxCopies, keepsAll));
  }

  @Override
  public Network lossy(int drops) {
    return new RuledNetwork(rules.fifo(), drops, rules.maxCopies(), rules.keepsAll());
  }

  @Override
  public Network duplicating(int copies) {
    return new RuledNetwork(rules.fifo(), rules.maxDrops(), copies, rules.keepsAll());
  }

  @Override
  public Network duplicating() {
    return new RuledNetwork(rules.fifo(), rules.maxDrops(), rules.maxCopies(), true);
  }
}
