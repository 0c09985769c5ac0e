package dev.testlab.runner;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Protocols that never end, with bugs that random runs meet late. Their messages carry numbers that
 * rise, so leaving an early step out changes every later message.
 */
final class LongRunModels {
  private LongRunModels() {}

  record Acquire(int round) {}

  record Grant(int round) {}

  record Release(int round) {}

  static final class Locker implements Node<Object> {
    int round;
    boolean holds;

    @Override
    public void onStart(Context<Object> context) {
      context.send(Script.R, new Acquire(round));
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      if (message.equals(new Grant(round))) {
        holds = true;
        context.setTimer("done");
      } else if (message.equals("done")) {
        holds = false;
        context.send(Script.R, new Release(round++));
        onStart(context);
      }
    }
  }

  static final class LockServer implements Node<Object> {
    final Deque<Map.Entry<Address<Object>, Integer>> queue = new ArrayDeque<>();

    @Override
    public void onMessage(Object message, Context<Object> context) {
      if (message instanceof Acquire acquire) {
        queue.add(Map.entry(context.sender(), acquire.round()));
      } else {
        queue.poll();
      }
      if (!queue.isEmpty() && (message instanceof Release || queue.size() == 1)) {
        context.send(queue.peek().getKey(), new Grant(queue.peek().getValue()));
      }
    }
  }

  /** The server does not ask who releases, so a duplicate frees another's lock. */
  static void lock(Setup setup) {
    setup.network(Network.unordered().duplicating(1));
    setup.node(Script.R, LockServer::new);
    var holders =
        IntStream.range(0, 3)
            .mapToObj(i -> setup.node(Address.of("c" + i), Locker::new).map(client -> client.holds))
            .toList();
    setup.always("one_holder", View.all(holders), all -> Collections.frequency(all, true) <= 1);
  }

  record Ask(int term) {}

  record Vote(int term) {}

  static final class Voter implements Node<Object> {
    @Constant final List<Address<Object>> all;
    @Durable int term;
    @Durable final Set<Integer> termsLed = new HashSet<>();
    boolean hasVoted;
    boolean isCandidate;

    Voter(List<Address<Object>> all) {
      this.all = all;
    }

    @Override
    public void onStart(Context<Object> context) {
      context.setTimer("timeout");
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      if (message instanceof Ask ask) {
        if (ask.term() > term || (ask.term() == term && !hasVoted)) {
          term = ask.term();
          hasVoted = true;
          isCandidate = false;
          context.send(context.sender(), new Vote(term));
        }
      } else if (message instanceof Vote vote) {
        if (isCandidate && vote.term() == term) {
          termsLed.add(term);
        }
      } else {
        term++;
        hasVoted = true;
        isCandidate = true;
        all.stream()
            .filter(peer -> !peer.equals(context.self()))
            .forEach(peer -> context.send(peer, new Ask(term)));
        onStart(context);
      }
    }
  }

  /** A vote is not durable. */
  static void election(Setup setup) {
    List<Address<Object>> all = List.of(Script.A, Script.B, Script.R);
    var voters = all.stream().map(address -> setup.node(address, () -> new Voter(all))).toList();
    setup.restarts(100, voters).betweenHandlersOnly();
    setup.always(
        "one_leader_per_term",
        View.all(voters.stream().map(voter -> voter.map(node -> node.termsLed)).toList()),
        led ->
            led.stream().flatMap(Set::stream).distinct().count()
                == led.stream().mapToInt(Set::size).sum());
  }

  record Write(int number) {}

  record Copy(int number) {}

  record Written(int number) {}

  /**
   * The primary answers before its backup has the write, and after a restart takes what the backup
   * has.
   */
  static void replication(Setup setup) {
    var client =
        Script.node(
            setup,
            Script.R,
            Script.sends(Script.A, new Write(1)),
            (self, message, context) -> {
              self.count = ((Written) message).number();
              context.send(Script.A, new Write(self.count + 1));
            });
    var primary =
        Script.node(
            setup,
            Script.A,
            (self, context) -> {
              if (self.disk++ > 0) {
                self.held = "recovering";
                context.send(Script.B, "fetch");
              }
            },
            (self, message, context) -> {
              if (message instanceof Copy copy) {
                self.count = Math.max(self.count, copy.number());
                self.held = null;
              } else if (self.held != null) {
                context.send(Script.A, message);
              } else {
                self.count = ((Write) message).number();
                context.send(Script.B, new Copy(self.count));
                context.send(Script.R, new Written(self.count));
              }
            });
    Script.node(
        setup,
        Script.B,
        Script.QUIET,
        (self, message, context) -> {
          if (message instanceof Copy copy) {
            self.count = Math.max(self.count, copy.number());
          } else {
            context.send(Script.A, new Copy(self.count));
          }
        });
    setup.restarts(8, List.of(primary)).betweenHandlersOnly();
    setup.always(
        "acknowledged_writes_survive",
        View.of(
            client.map(node -> node.count),
            primary.map(node -> node.held != null ? Integer.MAX_VALUE : node.count),
            (seen, kept) -> seen <= kept),
        holds -> holds);
  }
}
