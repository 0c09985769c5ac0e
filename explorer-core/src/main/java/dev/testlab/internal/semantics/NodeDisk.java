package dev.testlab.internal.semantics;

import static java.util.Objects.requireNonNull;

import dev.testlab.Disk;
import dev.testlab.internal.model.World;
import dev.testlab.internal.semantics.Extras.Block;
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
  private static final Block EMPTY = new Block(null, false, List.of());
  private static final Block DAMAGED = new Block(null, true, List.of());

  private final HandlerContext context;
  private final World.DiskFaults faults;
  private int syncs;

  NodeDisk(HandlerContext context, World.DiskFaults faults) {
    this.context = context;
    this.faults = faults;
  }

  @Override
  public void write(String name, Object value) {
    context.guard.enter();
    Block block = context.extras().disk.getOrDefault(requireNonNull(name, "name"), EMPTY);
    Event write = context.store(value);
    // Writing a value again gives a crash nothing new to leave behind.
    List<Event> unsynced =
        Stream.concat(
                block.unsynced().stream().filter(earlier -> earlier != write), Stream.of(write))
            .toList();
    context.edit().disk.put(name, new Block(block.synced(), block.isDamaged(), unsynced));
  }

  @Override
  public void sync() {
    context.guard.enter();
    context.mayRestart(true, RestartPoint.Call.SYNC, ++syncs);
    context
        .edit()
        .disk
        .replaceAll((name, block) -> block.unsynced().isEmpty() ? block : holding(latest(block)));
    context.mayRestart(false, RestartPoint.Call.SYNC, syncs);
  }

  /**
   * Corruption may happen at any time, but only a read can tell; so that is where it is decided.
   */
  @Override
  @SuppressWarnings("unchecked") // The contract says so.
  public <T> Optional<T> read(String name) {
    context.guard.enter();
    Block block = context.extras().disk.getOrDefault(name, EMPTY);
    if (!block.unsynced().isEmpty()) {
      return Optional.of((T) context.load(latest(block)));
    }
    Event value = block.synced();
    if (value != null
        && context.extras().corruptions < faults.corruptions()
        && context.pick(List.of(name + " intact", name + World.CORRUPT)) == 1) {
      context.edit().corruptions++;
      context.edit().disk.put(name, DAMAGED);
      throw new Damaged(name);
    }
    if (block.isDamaged()) {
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
    for (Map.Entry<String, Block> entry : new TreeMap<>(context.extras().disk).entrySet()) {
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
      if (context.extras().tears < faults.tears()) {
        fates.put(name + " torn", DAMAGED);
      }
      List<String> names = List.copyOf(fates.keySet());
      int fate = context.pick(names);
      context.edit().tears += fate > block.unsynced().size() ? 1 : 0;
      context.edit().disk.put(name, requireNonNull(fates.get(names.get(fate))));
      context.edit().disk.remove(name, EMPTY);
    }
  }

  private static Event latest(Block block) {
    return block.unsynced().get(block.unsynced().size() - 1);
  }

  private static Block holding(Event value) {
    return new Block(value, false, List.of());
  }
}
