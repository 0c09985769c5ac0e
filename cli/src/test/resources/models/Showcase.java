import dev.testlab.*;
import java.util.*;

/** A baton goes round a ring until it has made too many hops. The names may be as awkward as names get. */
public class Showcase implements Model {
  static final List<String> AWKWARD =
      List.of(
          "</script><img src=x onerror=alert(1)>",
          "end",
          "a;b#1",
          "%0A::error",
          "::error::x\n::error::y\u0000\u001b\u2028\uffff",
          "😀 ``` | <!--");

  record Baton(int hops, String note) {}

  static class Runner implements Node<Baton> {
    @Constant final Address<Baton> next;
    @Constant final boolean begins;
    int hops;
    String note = "";
    final Map<String, Set<Integer>> parities = new HashMap<>();

    Runner(Address<Baton> next, boolean begins) {
      this.next = next;
      this.begins = begins;
    }

    public void onStart(Context<Baton> context) {
      if (begins) {
        context.send(next, new Baton(1, context.self().name()));
      }
    }

    public void onMessage(Baton baton, Context<Baton> context) {
      hops = baton.hops();
      note = baton.note();
      parities.computeIfAbsent(note, unused -> new HashSet<>()).add(hops % 2);
      context.send(next, new Baton(hops + 1, context.self().name()));
    }
  }

  /** Has nothing to do with the baton. */
  static class Gossip implements Node<String> {
    @Constant final Address<String> peer;
    int heard;

    Gossip(String peer) {
      this.peer = Address.of(peer);
    }

    public void onStart(Context<String> context) {
      context.setTimer("tick");
    }

    public void onMessage(String message, Context<String> context) {
      if (message.equals("tick")) {
        context.send(peer, "news");
        context.setTimer(message);
      } else {
        heard++;
      }
    }
  }

  public void define(Setup setup) {
    boolean gossips = setup.param("gossips", false);
    if (gossips) {
      var pair =
          List.of(
              setup.node(Address.<String>of("x"), () -> new Gossip("y")),
              setup.node(Address.<String>of("y"), () -> new Gossip("x")));
      setup.limitTimers(8);
      setup.crashes(2, pair).recovering();
      setup.partitions(2, pair);
    }
    boolean awkward = setup.param("awkward", false);
    int nodes = awkward ? AWKWARD.size() : gossips ? 3 : 10;
    int hops = setup.param("hops", 8);
    List<View<Integer>> counts = new ArrayList<>();
    for (int i = 0; i < nodes; i++) {
      Address<Baton> next = Address.of(awkward ? AWKWARD.get((i + 1) % nodes) : "n" + (i + 1) % nodes);
      boolean begins = i == 0;
      Address<Baton> own = Address.of(awkward ? AWKWARD.get(i) : "n" + i);
      counts.add(setup.node(own, () -> new Runner(next, begins)).map(runner -> runner.hops));
    }
    setup.always(awkward ? String.join("", AWKWARD) : "few_hops", View.all(counts), all -> Collections.max(all) < hops);
  }
}
