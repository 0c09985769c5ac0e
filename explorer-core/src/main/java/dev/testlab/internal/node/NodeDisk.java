package dev.testlab.internal.node;

import static java.util.Objects.requireNonNull;

import dev.testlab.Disk;
import dev.testlab.internal.faults.NodeFault;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Extras;
import dev.testlab.internal.table.Extras.Block;
import dev.testlab.internal.table.RestartPoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The disk of one run of a handler, and what a crash does to it. Its faults are choices, and so
 * show in a trace.
 */
final class NodeDisk implements Disk {

  private final HandlerRun context;

  private int syncs;

  NodeDisk(HandlerRun context) {
    this.context = context;
  }

  @Override
  public void write(String name, Object value) {
    context.guard.enter();
    Block block = context.extras().disk.getOrDefault(requireNonNull(name, "name"), Block.EMPTY);
    Event write = context.store(value);
    // Writing a value again gives a crash nothing new to leave behind.
    List<Event> unsynced =
        Stream.concat(
                block.unsynced().stream().filter(earlier -> earlier != write), Stream.of(write))
            .toList();
    context.edit().store(name, new Block(block.synced(), block.isDamaged(), unsynced));
  }

  @Override
  public void sync() {
    context.guard.enter();
    context.mayRestart(true, RestartPoint.Call.SYNC, ++syncs);
    Extras extras = context.edit();
    extras.disk = new TreeMap<>(extras.disk);
    extras.disk.replaceAll(
        (name, block) -> block.unsynced().isEmpty() ? block : holding(latest(block)));
    context.mayRestart(false, RestartPoint.Call.SYNC, syncs);
  }

  @Override
  @SuppressWarnings("unchecked") // The contract says so.
  public <T> Optional<T> read(String name) {
    context.guard.enter();
    Block block = context.extras().disk.getOrDefault(name, Block.EMPTY);
    if (!block.unsynced().isEmpty()) {
      return Optional.of((T) context.load(latest(block)));
    }
    Event value = block.synced();
    List<String> intact = List.of(name + " intact");
    if (block.isDamaged()
        || (value != null
            && context.mayStrike(NodeFault.Site.DISK_READ, name, intact, false) > 0)) {
      throw new Damaged(name);
    }
    return value == null ? Optional.empty() : Optional.of((T) context.load(value));
  }

  @Override
  public List<String> names() {
    context.guard.enter();
    return List.copyOf(context.extras().disk.keySet());
  }

  /** Decides the fate of each name that has writes which were not synced. */
  void losePower() {
    for (Map.Entry<String, Block> entry : context.extras().disk.entrySet()) {
      String name = entry.getKey();
      Block block = entry.getValue();
      if (block.unsynced().isEmpty()) {
        continue;
      }
      Map<String, Block> fates = new LinkedHashMap<>();
      fates.put(name + " kept", holding(latest(block)));
      for (int write = block.unsynced().size() - 1; write > 0; write--) {
        fates.put(name + " back to write " + write, holding(block.unsynced().get(write - 1)));
      }
      fates.put(name + " lost", new Block(block.synced(), block.isDamaged(), List.of()));
      int fate =
          context.mayStrike(NodeFault.Site.POWER_LOSS, name, List.copyOf(fates.keySet()), false);
      if (fate < fates.size()) {
        context.edit().store(name, List.copyOf(fates.values()).get(fate));
      }
    }
  }

  private static Event latest(Block block) {
    return block.unsynced().get(block.unsynced().size() - 1);
  }

  private static Block holding(Event value) {
    return new Block(value, false, List.of());
  }
}
