package dev.testlab.internal.symmetry;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.codec.Value;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hashing.Interned;
import dev.testlab.internal.node.Renamer;
import dev.testlab.internal.node.StepDescriber;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Event;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies permutations of the symmetric nodes to locals, events, moves and states. A permutation is
 * an array: node n becomes {@code permutation[n]}. Threads share it.
 */
public final class Permutations {
  final Semantics semantics;

  /** The groups of two nodes or more, each in the order of declaration. */
  final int[][] groups;

  /** Every permutation is a product of these: a swap and a rotation per group. */
  final List<int[]> generators = new ArrayList<>();

  /** By node: the first node of its group, or -1. */
  private final int[] groupOf;

  private final Renamer renamer;
  private final StepDescriber describer;

  /** How many nodes fit into the key of {@link Images}. */
  private final int maxPackedNodes;

  /** The images of the parts that have more, by the item and where its nodes go. */
  private final Map<List<Object>, Interned<?>> wideImages = new ConcurrentHashMap<>();

  // By id. Written under the lock and read without: a part's fields are final, and a reader that
  // misses one takes the lock.
  private volatile @Nullable Part[] localParts = new Part[64];
  private volatile @Nullable Part[] eventParts = new Part[64];

  /** A local or an event, with what is known of it under permutations. */
  static final class Part {
    final Interned<?> item;

    /** The symmetric nodes that it belongs to or names. */
    final int[] nodes;

    /**
     * For each of those, a hash of the part as that node sees it. No permutation changes it. Found
     * on first need, since most images are only ever compared.
     */
    private volatile long @Nullable [] roles;

    private final Images images = new Images();

    Part(Interned<?> item, int[] nodes) {
      this.item = item;
      this.nodes = nodes;
    }
  }

  public Permutations(Semantics semantics) {
    this.semantics = semantics;
    this.renamer = new Renamer(semantics.nodes);
    this.describer = semantics.describer();
    this.groups =
        semantics.definition.symmetric().stream()
            .filter(group -> group.size() > 1)
            .map(group -> group.stream().mapToInt(node -> node).sorted().toArray())
            .toArray(int[][]::new);
    this.groupOf = new int[semantics.layout.nodes];
    this.maxPackedNodes =
        (int) ((Long.SIZE - 1) * Math.log(2) / Math.log(Math.max(2, groupOf.length)));
    Arrays.fill(groupOf, -1);
    for (int[] group : groups) {
      int[] rotation = identity();
      for (int i = 0; i < group.length; i++) {
        if (!renamer.haveOneClass(group[0], group[i])) {
          throw StepBack.orError(
              semantics.definition,
              "nodes "
                  + semantics.definition.nameOf(group[0])
                  + " and "
                  + semantics.definition.nameOf(group[i])
                  + " are declared symmetric, but are of different classes");
        }
        groupOf[group[i]] = group[0];
        rotation[group[i]] = group[(i + 1) % group.length];
      }
      generators.add(swap(group[0], group[1]));
      if (group.length > 2) {
        generators.add(rotation);
      }
    }
  }

  public int[] identity() {
    int[] identity = new int[groupOf.length];
    for (int node = 0; node < identity.length; node++) {
      identity[node] = node;
    }
    return identity;
  }

  int[] swap(int node, int other) {
    int[] swap = identity();
    swap[node] = other;
    swap[other] = node;
    return swap;
  }

  Local apply(Local local, int[] permutation) {
    return (Local) apply(localPart(local.id()), permutation);
  }

  public Event apply(Event event, int[] permutation) {
    return (Event) apply(eventPart(event.id()), permutation);
  }

  /** Returns the outcome that a symmetric model has in place of {@code outcome}. */
  Outcome apply(Outcome outcome, int[] permutation, Semantics semantics) {
    int[] ids = new int[outcome.sends().size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = apply(outcome.sends().get(i), permutation).id();
    }
    semantics.arrangeMessages(ids, 0, ids.length);
    return new Outcome(
        apply(outcome.next(), permutation),
        semantics.parts.events(ids),
        outcome.reports(),
        outcome.interruptions(),
        outcome.thrown());
  }

  /** The step of {@code move} must have been checked for symmetry. */
  public Move apply(Move move, int[] permutation, Semantics semantics) {
    Outcome wanted = apply(semantics.steps.outcome(move), permutation, semantics);
    Move image = semantics.step(apply(move.from, permutation), apply(move.event, permutation));
    while (image.fault != move.fault || !image.has(wanted)) {
      image = requireNonNull(image.sibling);
    }
    return image;
  }

  /** Hot. */
  Interned<?> apply(Part part, int[] permutation) {
    long packed = 0;
    boolean moves = false;
    for (int node : part.nodes) {
      moves |= permutation[node] != node;
      packed = packed * permutation.length + permutation[node];
    }
    if (!moves) {
      return part.item;
    }
    if (part.nodes.length > maxPackedNodes) {
      return wideImages.computeIfAbsent(
          List.of(part.item, IntStream.of(part.nodes).mapToObj(node -> permutation[node]).toList()),
          unused -> rename(part.item, permutation));
    }
    Interned<?> image = part.images.get(packed);
    if (image == null) {
      image = rename(part.item, permutation);
      part.images.putIfAbsent(packed, image);
    }
    return image;
  }

  private synchronized Interned<?> rename(Interned<?> item, int[] permutation) {
    return item instanceof Local local
        ? renamer.rename(local, permutation)
        : renamer.rename((Event) item, permutation);
  }

  /** Hot. */
  Part localPart(int id) {
    Part part = find(localParts, id);
    return part != null ? part : addLocal(id);
  }

  /** Hot. */
  Part eventPart(int id) {
    Part part = find(eventParts, id);
    return part != null ? part : addEvent(id);
  }

  private static @Nullable Part find(@Nullable Part[] parts, int id) {
    return id < parts.length ? parts[id] : null;
  }

  private synchronized Part addLocal(int id) {
    localParts = including(localParts, semantics.parts.local(id));
    return requireNonNull(localParts[id]);
  }

  private synchronized Part addEvent(int id) {
    eventParts = including(eventParts, semantics.parts.event(id));
    return requireNonNull(eventParts[id]);
  }

  private @Nullable Part[] including(@Nullable Part[] parts, Interned<?> item) {
    int id = item.id();
    @Nullable Part[] all = id < parts.length ? parts : Arrays.copyOf(parts, 2 * id);
    if (all[id] == null) {
      all[id] = study(item);
    }
    return all;
  }

  private Part study(Interned<?> item) {
    BitSet named =
        item instanceof Local local ? renamer.nodesIn(local) : renamer.nodesIn((Event) item);
    int[] nodes = named.stream().filter(node -> groupOf[node] >= 0).toArray();
    return new Part(item, nodes);
  }

  /** Hot. */
  long[] roles(Part part) {
    long[] roles = part.roles;
    return roles != null ? roles : findRoles(part);
  }

  private synchronized long[] findRoles(Part part) {
    long[] roles = new long[part.nodes.length];
    Value content = roles.length == 0 ? new Value.Text("") : content(part.item);
    Arrays.setAll(roles, i -> role(content, part.nodes[i]));
    part.roles = roles;
    return roles;
  }

  private Value content(Interned<?> item) {
    if (item instanceof Local local) {
      return new Value.Sequence(
          List.of(symbol(local.node), new Value.Struct("", describer.state(local))));
    }
    Event event = (Event) item;
    Value value =
        event.kind == Event.Kind.MESSAGE
            ? describer.value(event)
            : new Value.Text(event.kind.name());
    return new Value.Sequence(List.of(symbol(event.sender), symbol(event.receiver), value));
  }

  private Value symbol(int node) {
    return new Value.Symbol(semantics.definition.nameOf(node));
  }

  /**
   * Hashes a value with {@code self} marked, and every other symmetric node known only by its
   * group.
   */
  private long role(Value value, int self) {
    long hash = 0;
    if (value instanceof Value.Sequence sequence) {
      for (Value element : sequence.elements()) {
        hash = Hashes.of(hash, role(element, self));
      }
    } else if (value instanceof Value.Members members) {
      for (Value element : members.elements()) {
        hash += Hashes.of(1, role(element, self));
      }
    } else if (value instanceof Value.Table map) {
      for (Map.Entry<Value, Value> entry : map.entries()) {
        hash += Hashes.of(role(entry.getKey(), self), role(entry.getValue(), self));
      }
    } else if (value instanceof Value.Struct struct) {
      hash =
          Hashes.of(
              Hashes.of(struct.type()),
              role(new Value.Sequence(List.copyOf(struct.fields().values())), self));
    } else {
      int node =
          value instanceof Value.Symbol symbol ? semantics.definition.indexOf(symbol.text()) : -1;
      hash =
          node < 0 || groupOf[node] < 0
              ? Hashes.of(value instanceof Value.Symbol symbol ? symbol.text() : value.show())
              : Hashes.of(groupOf[node], node == self ? 1 : 0);
    }
    return hash;
  }

  /** Says what a permutation does, as in {@code a as b, b as a}. */
  String show(int[] permutation) {
    return IntStream.range(0, permutation.length)
        .filter(node -> permutation[node] != node)
        .mapToObj(
            node ->
                semantics.definition.nameOf(node)
                    + " as "
                    + semantics.definition.nameOf(permutation[node]))
        .collect(joining(", "));
  }
}
