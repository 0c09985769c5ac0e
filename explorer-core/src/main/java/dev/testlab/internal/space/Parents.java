package dev.testlab.internal.space;

/** A batch of states to expand, all within one array. Hot: parallel arrays. */
public final class Parents {
  public static final int MAX_SIZE = 128;

  public int[] states = {};

  /** Where each starts in {@link #states}. */
  public final int[] starts = new int[MAX_SIZE];

  public final long[] fingerprints = new long[MAX_SIZE];
  public final int[] arrivals = new int[MAX_SIZE];
  public int size;

  public void begin(int[] within) {
    states = within;
    size = 0;
  }

  public void add(int at, long fingerprint, int arrival) {
    int index = size++;
    starts[index] = at;
    fingerprints[index] = fingerprint;
    arrivals[index] = arrival;
  }
}
