package dev.testlab.internal.learned;

import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.model.World;
import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.search.Settings;
import dev.testlab.internal.semantics.StepTable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The reductions in use, and why the others that were asked for are not. */
final class Plan {
  final Tuning tuning;
  final List<String> notes = new ArrayList<>();
  private final Set<Reduction> reductions = EnumSet.noneOf(Reduction.class);
  private final boolean networkKeepsAll;

  /** Takes those of {@code wanted} that are sound for the model's network and properties. */
  Plan(Set<Reduction> wanted, boolean isAuto, StepTable table, Settings settings, Tuning tuning) {
    this.tuning = tuning;
    Definition definition = table.definition;
    networkKeepsAll = definition.network().keepsAll();
    reductions.addAll(wanted);
    if (definition.network().fifo() && tuning.keeps(Condition.IDLE_NEEDS_UNORDERED_NETWORK)) {
      leaveOut(
          "on a FIFO network an ignored message must be delivered to let the next one through",
          Reduction.IDLE);
    }
    if (definition.has(PropertySpec.Kind.AT_END)
        && !networkKeepsAll
        && tuning.keeps(Condition.IDLE_NEEDS_NO_AT_END)) {
      leaveOut(
          "a message that is ignored early, and so lost, leads to an end that atEnd must see",
          Reduction.IDLE);
    }
    if (definition.has(PropertySpec.Kind.AT_END)
        && networkKeepsAll
        && tuning.keeps(Condition.OWED_MESSAGES_NEED_EVERY_ORDER)) {
      leaveOut(
          "under duplicating(), atEnd must see whether a message was last sent or last delivered",
          Reduction.IDLE,
          Reduction.DPOR);
    }
    if (settings.maxDepth() != Integer.MAX_VALUE) {
      leaveOut(
          "it may reach a state by more steps than the fewest, which --max-depth would cut off",
          Reduction.DPOR);
    }
    if (definition.symmetric().stream().allMatch(group -> group.size() < 2)) {
      leaveOut(isAuto ? "" : "the model declares no symmetric nodes", Reduction.SYMMETRY);
    }
    leaveOutForTheWorld(definition);
    for (List<Integer> group : definition.symmetric()) {
      if (!group.stream().allMatch(node -> table.layout.shareRestarts(node, group.get(0)))) {
        leaveOut("the symmetric nodes do not share one budget of restarts", Reduction.SYMMETRY);
      }
      if (group.stream().map(definition.world()::diskFaultsOf).distinct().count() > 1) {
        leaveOut("the symmetric nodes do not have the same disk faults", Reduction.SYMMETRY);
      }
    }
  }

  private void leaveOutForTheWorld(Definition definition) {
    if (definition.hasLiveness()) {
      leaveOut("liveness is checked on the whole graph of states", Reduction.values());
    }
    if (definition.nodes().stream().anyMatch(node -> node.opaque() != null)) {
      leaveOut("the addresses inside an opaque node cannot be renamed", Reduction.SYMMETRY);
    }
    // With idle no partition ever forms: a message that one would lose is just never delivered.
    if (definition.world().networkNode != World.ABSENT
        && !uses(Reduction.IDLE)
        && tuning.keeps(Condition.PARTITIONS_NEED_IDLE)) {
      leaveOut(
          "without idle the partitions are explored, and each concerns several nodes at once",
          Reduction.DPOR,
          Reduction.SYMMETRY);
    }
  }

  boolean uses(Reduction reduction) {
    return reductions.contains(reduction);
  }

  /** Tells whether the search needs an automaton, and so rounds. */
  boolean learns() {
    return uses(Reduction.STALE) || uses(Reduction.DPOR);
  }

  /** Tells whether delivering a message that is ignored is a step that the search takes. */
  boolean idleDeliveriesAreSteps() {
    return !uses(Reduction.IDLE) && !networkKeepsAll;
  }

  void leaveOut(String why, Reduction... left) {
    List<String> words = Stream.of(left).filter(this::uses).map(Reduction::word).toList();
    if (reductions.removeAll(List.of(left)) && !why.isEmpty()) {
      notes.add(String.join(", ", words) + " left out: " + why);
    }
  }

  void save(Packer out) {
    out.each(reductions, reduction -> out.text(reduction.name())).each(notes, out::text);
  }

  void restore(Unpacker in) {
    reductions.clear();
    reductions.addAll(in.list(() -> Reduction.valueOf(in.text())));
    notes.clear();
    notes.addAll(in.list(in::text));
  }

  List<String> words() {
    return reductions.stream().map(Reduction::word).toList();
  }
}
