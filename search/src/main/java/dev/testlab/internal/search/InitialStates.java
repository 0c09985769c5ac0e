package dev.testlab.internal.search;

import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.ModelError;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Layout;
import dev.testlab.internal.table.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Numbers the ways that all nodes together can start. */
public final class InitialStates {
  private final List<List<Move>> startsByNode = new ArrayList<>();
  private final List<Move> throwing = new ArrayList<>();
  private final int count;
  final Definition definition;

  public InitialStates(Semantics semantics) {
    definition = semantics.definition;
    long product = 1;
    for (int node = 0; node < semantics.layout.nodes; node++) {
      List<Move> starts = new ArrayList<>();
      for (Move start : semantics.starts(node)) {
        if (start.thrown == null) {
          starts.add(start);
        } else if (!semantics.avoids(start)) {
          throwing.add(start);
        }
      }
      startsByNode.add(starts);
      product *= starts.size();
      if (product > Integer.MAX_VALUE) {
        throw new ModelError(
            "the choices in onStart give more than "
                + Integer.MAX_VALUE
                + " initial states; offer fewer options");
      }
    }
    count = (int) product;
  }

  /**
   * Hashes how a model starts. Where two processes have the same code and parameters, this catches
   * most of what else it may depend on.
   */
  public static long hash(Semantics semantics) {
    Definition definition = semantics.definition;
    long hash =
        Hashes.of(
            definition.network()
                + " "
                + definition.properties().stream().map(PropertySpec::name).toList());
    Layout layout = semantics.layout;
    for (int counter = layout.counters; counter < layout.obligations; counter++) {
      hash = Hashes.of(hash, layout.budget(counter));
    }
    for (int node = 0; node < layout.nodes; node++) {
      for (Move start : semantics.starts(node)) {
        hash =
            Hashes.of(
                hash,
                start.next.hash
                    + semantics.parts.events(start.sends).stream()
                        .mapToLong(sent -> sent.hash)
                        .sum());
      }
    }
    return hash;
  }

  public int count() {
    return count;
  }

  /** Returns each node's move in the initial state of that number. */
  public List<Move> starts(int number) {
    List<Move> starts = new ArrayList<>();
    int rest = number;
    for (List<Move> options : startsByNode) {
      starts.add(options.get(rest % options.size()));
      rest /= options.size();
    }
    return starts;
  }

  /** Returns a run that ends in an {@code onStart} that throws, if there is one. */
  public Optional<Counterexample> failure() {
    if (throwing.isEmpty()) {
      return Optional.empty();
    }
    List<Move> starts = new ArrayList<>();
    for (int node = 0; node < throwing.get(0).from.node; node++) {
      if (startsByNode.get(node).isEmpty()) {
        // An earlier node never starts, so nothing comes to this one.
        return Optional.empty();
      }
      starts.add(startsByNode.get(node).get(0));
    }
    starts.add(throwing.get(0));
    return Optional.of(new Counterexample(PropertySpec.NO_EXCEPTION, starts, List.of()));
  }
}
