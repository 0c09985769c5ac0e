package dev.testlab.internal.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a model declared beyond nodes, network and restarts. State that belongs to no node lives in
 * hidden nodes, so that a search sees it like any other.
 */
public final class World {
  public static final String NETWORK = "(network)";
  public static final String TIME = "(time)";
  public static final String HISTORY = "(history)";

  /** The node that holds every app, database and dependency. */
  public static final String SERVICES = "(services)";

  public static final List<String> HIDDEN = List.of(NETWORK, TIME, HISTORY);

  /** For a hidden node that the model has no use for. */
  public static final int ABSENT = -1;

  /** The faults of one node's disk. */
  public record DiskFaults(int tears, int corruptions) {
    public static final DiskFaults NONE = new DiskFaults(0, 0);
  }

  public int partitions;
  public List<Integer> partitioned = List.of();
  public boolean oneWayToo;
  public final Map<Integer, DiskFaults> diskFaults = new HashMap<>();
  public @Nullable TimeRules time;

  /** How often each sort of timer may fire at one node; 0 for no limit. */
  public int timerLimit;

  /** The line of each call of {@code assume}. */
  public final List<String> assumptions = new ArrayList<>();

  /** Adapters and specifications, for what they capture. */
  public final List<Object> otherFunctions = new ArrayList<>();

  /** By the name of each node, hidden ones too. */
  final Map<String, Integer> indexes = new HashMap<>();

  public int networkNode = ABSENT;

  /** Present only on virtual time. */
  public int timeNode = ABSENT;

  public int historyNode = ABSENT;
  public int servicesNode = ABSENT;

  public @Nullable Subsystem subsystem;

  public boolean isHidden(int node) {
    return node == networkNode || node == timeNode || node == historyNode;
  }

  public DiskFaults diskFaultsOf(int node) {
    return diskFaults.getOrDefault(node, DiskFaults.NONE);
  }
}
