package dev.testlab.fuzz;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Disk;
import dev.testlab.fuzz.Program.Actor;
import dev.testlab.fuzz.Program.Msg;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What one event does to one node, written down a second time for {@link NaiveExplorer}. */
final class NaiveNode {
  private static final int NOTHING = -1;
  private static final int DAMAGED = -2;
  private static final long UNTIMED = -1;

  /** The firings of a node whose limit has been lifted. */
  private static final int UNCOUNTED = -1;

  private static final int MAX_IN_A_ROW = 3;

  record Packet(int from, int to, Msg message) {
    int link() {
      return 8 * from + to;
    }

    int code() {
      return 64 * link()
          + 9 * message.kind()
          + (message.about() == null ? 8 : Program.indexOf(message.about()));
    }
  }

  /**
   * All that outlives a restart. A name on the disk has its synced value, and then the writes
   * since.
   */
  record Lasting(
      int disk,
      long clock,
      int pauses,
      int tears,
      int corruptions,
      int firings,
      Map<Msg, Integer> effects,
      Map<String, List<Integer>> files) {
    static final Lasting FRESH = new Lasting(0, 0, 0, 0, 0, 0, Map.of(), Map.of());
  }

  /** A timer fires only once those that it comes {@code after} have fired or gone. */
  record Timer(long due, long delay, Set<Msg> after) {}

  /** {@code past} is empty unless the node is opaque. */
  record Memory(
      boolean isDown,
      int value,
      Address<Msg> last,
      Set<Address<Msg>> heard,
      Map<Msg, Timer> timers,
      Lasting lasting,
      List<Object> past) {
    static Memory blank(boolean isDown, Lasting lasting) {
      return new Memory(isDown, 0, null, Set.of(), Map.of(), lasting, List.of());
    }
  }

  /**
   * How a handler ended: with a new memory, or, if that is null, by throwing. {@code strikes}
   * counts restarts and crashes.
   */
  record Ending(
      Memory memory,
      List<Packet> sends,
      List<NaiveHistory.Entry> reports,
      int strikes,
      Set<Msg> reset) {
    Ending(Memory memory, List<Packet> sends, List<NaiveHistory.Entry> reports, int strikes) {
      this(memory, sends, reports, strikes, Set.of());
    }
  }

  private final Program program;
  private final Features features;
  private final int node;

  NaiveNode(Program program, int node) {
    this.program = program;
    this.features = program.features();
    this.node = node;
  }

  Actor actor(Memory memory) {
    Actor actor = new Actor(program.roles().get(node));
    actor.disk = memory.lasting().disk();
    actor.value = memory.value();
    actor.last = memory.last();
    actor.heard.addAll(memory.heard());
    return actor;
  }

  List<Ending> start() {
    return runs(Memory.blank(false, Lasting.FRESH), null, true).stream()
        .map(run -> run.ending)
        .toList();
  }

  boolean isAtLimit(Memory memory) {
    return features.timerLimit() > 0 && memory.lasting().firings() == features.timerLimit();
  }

  Memory withoutLimit(Memory memory) {
    Lasting old = memory.lasting();
    return new Memory(
        memory.isDown(),
        memory.value(),
        memory.last(),
        memory.heard(),
        memory.timers(),
        new Lasting(
            old.disk(),
            old.clock(),
            old.pauses(),
            old.tears(),
            old.corruptions(),
            UNCOUNTED,
            old.effects(),
            old.files()),
        memory.past());
  }

  /** Up to {@code strikes} restarts or crashes can strike inside the recovery. */
  List<Ending> recover(Memory memory, Program.Downtime downtime, int strikes) {
    return endings(Memory.blank(false, memory.lasting()), null, downtime, strikes);
  }

  /**
   * Restarts or crashes the node, which has done what {@code before} says. Up to {@code more} can
   * follow inside its start.
   */
  List<Ending> strike(Ending before, Program.Downtime downtime, int more) {
    List<Ending> endings = new ArrayList<>();
    for (Lasting lasting : afterPowerLoss(before.memory().lasting())) {
      if (downtime != Program.Downtime.NONE) {
        endings.add(new Ending(Memory.blank(true, lasting), before.sends(), before.reports(), 1));
        continue;
      }
      for (Ending boot :
          recover(Memory.blank(false, lasting), downtime, Math.min(more, MAX_IN_A_ROW - 1))) {
        endings.add(
            new Ending(
                boot.memory(),
                concat(before.sends(), boot.sends()),
                concat(before.reports(), boot.reports()),
                1 + boot.strikes()));
      }
    }
    return endings;
  }

  static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  private List<Lasting> afterPowerLoss(Lasting before) {
    List<Lasting> all = List.of(with(before, before.tears(), Map.of()));
    for (Map.Entry<String, List<Integer>> file : before.files().entrySet()) {
      List<Lasting> longer = new ArrayList<>();
      for (Lasting partial : all) {
        for (int content : file.getValue()) {
          longer.add(with(partial, partial.tears(), plus(partial.files(), file.getKey(), content)));
        }
        if (file.getValue().size() > 1 && partial.tears() < features.tears()) {
          longer.add(
              with(partial, partial.tears() + 1, plus(partial.files(), file.getKey(), DAMAGED)));
        }
      }
      all = longer;
    }
    return all;
  }

  private static Map<String, List<Integer>> plus(
      Map<String, List<Integer>> files, String name, int content) {
    Map<String, List<Integer>> more = new HashMap<>(files);
    if (content != NOTHING) {
      more.put(name, List.of(content));
    }
    return more;
  }

  private Lasting with(Lasting old, int tears, Map<String, List<Integer>> files) {
    return new Lasting(
        node == features.opaque() ? 0 : old.disk(),
        old.clock(),
        old.pauses(),
        tears,
        old.corruptions(),
        old.firings(),
        old.effects(),
        files);
  }

  /** Up to {@code strikes} restarts or crashes can strike inside the handler. */
  List<Ending> handle(Memory memory, Packet packet, Program.Downtime downtime, int strikes) {
    if (memory.isDown()) {
      return List.of(new Ending(memory, List.of(), List.of(), 0));
    }
    return endings(memory, packet, downtime, strikes);
  }

  private List<Ending> endings(
      Memory memory, Packet packet, Program.Downtime downtime, int strikes) {
    List<Ending> endings = new ArrayList<>();
    for (Run run : runs(memory, packet, false)) {
      endings.add(run.ending);
      for (Ending point : strikes == 0 ? List.<Ending>of() : run.points) {
        endings.addAll(strike(point, downtime, strikes - 1));
      }
    }
    return endings;
  }

  /** Runs a handler once for each sequence of choices. */
  private List<Run> runs(Memory memory, Packet packet, boolean isFirstStart) {
    List<Run> runs = new ArrayList<>();
    List<List<Integer>> scripts = new ArrayList<>(List.of(List.of()));
    for (int i = 0; i < scripts.size(); i++) {
      runs.add(new Run(memory, packet, isFirstStart, scripts.get(i), scripts));
    }
    return runs;
  }

  private final class Run implements Context<Msg>, Disk {
    final Ending ending;

    /** The node as it was just before and just after each call that reaches the outside. */
    final List<Ending> points = new ArrayList<>();

    private final Packet packet;
    private final Actor actor;
    private final List<Packet> sends = new ArrayList<>();
    private final List<NaiveHistory.Entry> reports = new ArrayList<>();
    private final Map<Msg, Timer> timers;
    private final Map<Msg, Integer> effects;
    private final Map<String, List<Integer>> files;
    private final int tears;
    private long clock;
    private int pauses;
    private int corruptions;
    private int firings;
    private final boolean mayPause;
    private final Set<Msg> reset = new HashSet<>();
    private final List<Integer> script;
    private final List<List<Integer>> otherScripts;
    private final List<Integer> picks = new ArrayList<>();

    Run(
        Memory memory,
        Packet packet,
        boolean isFirstStart,
        List<Integer> script,
        List<List<Integer>> otherScripts) {
      Lasting lasting = memory.lasting();
      this.packet = packet;
      this.actor = actor(memory);
      this.timers = new HashMap<>(memory.timers());
      this.effects = new HashMap<>(lasting.effects());
      this.files = new HashMap<>(lasting.files());
      this.tears = lasting.tears();
      this.clock = lasting.clock();
      this.pauses = lasting.pauses();
      this.corruptions = lasting.corruptions();
      this.firings = lasting.firings();
      this.mayPause = !isFirstStart;
      this.script = script;
      this.otherScripts = otherScripts;
      this.ending = run(memory);
    }

    private Ending run(Memory memory) {
      Timer fired = packet == null ? null : timers.get(packet.message());
      Long due = fired == null ? null : fired.due();
      if (due != null) {
        remove(packet.message());
        clock = Math.max(clock, due);
        firings += features.timerLimit() > 0 && firings != UNCOUNTED ? 1 : 0;
      }
      try {
        if (packet == null) {
          actor.onStart(this);
        } else {
          actor.onMessage(packet.message(), this);
        }
      } catch (IllegalStateException thrown) {
        return new Ending(null, List.of(), List.of(), 0);
      }
      if (features.timerLimit() > 0 && firings == features.timerLimit() && !program.judgesEnds()) {
        timers.clear();
      }
      timers.replaceAll((message, timer) -> reset.contains(message) ? ordered(timer) : timer);
      List<Object> past =
          node != features.opaque()
              ? List.of()
              : concat(
                  memory.past(),
                  List.of(Arrays.asList(packet == null ? memory.lasting() : packet, due, picks)));
      return new Ending(
          new Memory(
              false, actor.value, actor.last, Set.copyOf(actor.heard), timers, lasting(), past),
          sends,
          reports,
          0,
          reset);
    }

    private Timer ordered(Timer timer) {
      Set<Msg> after = new HashSet<>();
      timers.forEach(
          (message, other) -> {
            if (other.due() != UNTIMED
                && other.delay() < timer.delay()
                && other.due() < timer.due()) {
              after.add(message);
            }
          });
      return new Timer(timer.due(), timer.delay(), after);
    }

    private void remove(Msg message) {
      timers.remove(message);
      timers.replaceAll(
          (unused, timer) -> {
            Set<Msg> after = new HashSet<>(timer.after());
            after.remove(message);
            return new Timer(timer.due(), timer.delay(), after);
          });
    }

    private Lasting lasting() {
      return new Lasting(
          actor.disk,
          clock,
          pauses,
          tears,
          corruptions,
          firings,
          Map.copyOf(effects),
          Map.copyOf(files));
    }

    private void between(Runnable call) {
      points.add(
          new Ending(Memory.blank(false, lasting()), List.copyOf(sends), List.copyOf(reports), 0));
      call.run();
      points.add(
          new Ending(Memory.blank(false, lasting()), List.copyOf(sends), List.copyOf(reports), 0));
    }

    @Override
    public Address<Msg> self() {
      return Program.address(node);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> Address<T> sender() {
      return (Address<T>) Program.address(packet.from());
    }

    @Override
    public <T> void send(Address<T> to, T message) {
      between(() -> sends.add(new Packet(node, Program.indexOf(to), (Msg) message)));
    }

    @Override
    public void effect(Object effect) {
      between(() -> effects.merge((Msg) effect, 1, Integer::sum));
    }

    @Override
    public void setTimer(Msg message) {
      timers.putIfAbsent(message, new Timer(UNTIMED, 0, Set.of()));
    }

    @Override
    public void setTimer(Msg message, Duration delay) {
      cancelTimer(message);
      timers.put(message, new Timer(clock + delay.toMillis(), delay.toMillis(), Set.of()));
    }

    @Override
    public void cancelTimer(Msg message) {
      reset.add(message);
      remove(message);
    }

    @Override
    public Instant now() {
      if (mayPause && pauses < features.pauses() && choose(List.of(false, true))) {
        pauses++;
        clock += Features.PAUSE.toMillis();
      }

      return Features.ORIGIN.plusMillis(clock);
    }

    @Override
    public void invoke(Object operation) {
      reports.add(new NaiveHistory.Entry(node, true, operation));
    }

    @Override
    public void complete(Object result) {
      between(() -> reports.add(new NaiveHistory.Entry(node, false, result)));
    }

    @Override
    public void abort() {
      reports.add(new NaiveHistory.Entry(node, false, NaiveHistory.ABORTED));
    }

    @Override
    public Disk disk() {
      return this;
    }

    @Override
    public void write(String name, Object value) {
      List<Integer> versions = new ArrayList<>(files.getOrDefault(name, List.of(NOTHING)));
      versions.subList(1, versions.size()).remove(value);
      versions.add((Integer) value);
      files.put(name, versions);
    }

    @Override
    public void sync() {
      between(
          () -> files.replaceAll((name, versions) -> List.of(versions.get(versions.size() - 1))));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> Optional<T> read(String name) {
      List<Integer> versions = files.getOrDefault(name, List.of(NOTHING));
      int content = versions.get(versions.size() - 1);
      if (versions.size() == 1
          && content >= 0
          && corruptions < features.corruptions()
          && choose(List.of(false, true))) {
        corruptions++;
        content = DAMAGED;
        files.put(name, List.of(DAMAGED));
      }
      if (content == DAMAGED) {
        throw new Damaged(name);
      }
      return content == NOTHING ? Optional.empty() : Optional.of((T) Integer.valueOf(content));
    }

    @Override
    public List<String> names() {
      return List.copyOf(new TreeSet<>(files.keySet()));
    }

    @Override
    public <T> T choose(List<T> options) {
      boolean isScripted = picks.size() < script.size();
      for (int other = 1; !isScripted && other < options.size(); other++) {
        otherScripts.add(concat(picks, List.of(other)));
      }
      picks.add(isScripted ? script.get(picks.size()) : 0);
      return options.get(picks.get(picks.size() - 1));
    }
  }
}
