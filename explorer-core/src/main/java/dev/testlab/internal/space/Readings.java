package dev.testlab.internal.space;

import dev.testlab.View;
import dev.testlab.internal.api.DerivedView;
import dev.testlab.internal.api.Outside;
import dev.testlab.internal.hashing.Hashes;
import dev.testlab.internal.hashing.Interned;
import dev.testlab.internal.hashing.Interner;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.PropertySpec;
import dev.testlab.internal.table.Local;
import dev.testlab.internal.table.PropertyValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits each property's view into its largest one-node parts, the projections. Every local carries
 * one int, a reading, per projection of its node; equal readings mean that the property cannot tell
 * the two locals apart. For a property of one node the reading is simply its truth.
 */
public final class Readings {
  private static final int NO_NODE = -1;
  private static final int MANY_NODES = -2;

  /** {@code index} is the projection's place among the readings of {@code node}. */
  public record Projection(
      int node, int index, View<?> view, PropertySpec property, boolean isWholeProperty) {}

  /** By node. */
  final List<List<Projection>> ofNode = new ArrayList<>();

  /** By property. */
  public final List<Projection[]> ofProperty = new ArrayList<>();

  /** By property and node: the places of that property among the node's readings. */
  final int[][][] indexes;

  /** By node. */
  final List<Interner<PropertyValues>> propertyValuesByNode = new ArrayList<>();

  /** The nodes that some property reads. */
  public final int[] watchedNodes;

  /** What a property of several nodes said of one state. */
  record Evaluation(PropertySpec property, List<Local> locals, Truth truth) {}

  /** The first of each such property, to be made again. */
  final Queue<Evaluation> early = new ConcurrentLinkedQueue<>();

  private final Interner<Content> contents = new Interner<>(Content[]::new);

  /**
   * A view of several nodes, down to its projections.
   *
   * @param projection null if it is made of {@code inputs}
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Tree(View<?> view, @Nullable Projection projection, Tree[] inputs) {}

  /** By the identity of a property. */
  final IdentityHashMap<PropertySpec, Tree> trees = new IdentityHashMap<>();

  public Readings(Definition definition) {
    for (int node = 0; node < definition.nodes().size(); node++) {
      ofNode.add(new ArrayList<>());
      propertyValuesByNode.add(new Interner<>(PropertyValues[]::new));
    }
    indexes = new int[definition.properties().size()][ofNode.size()][0];
    for (PropertySpec property : definition.properties()) {
      List<Projection> projections = new ArrayList<>();
      trees.put(property, split(property.view(), property, projections));
      int[][] byNode = indexes[ofProperty.size()];
      for (Projection part : projections) {
        int[] longer = Arrays.copyOf(byNode[part.node()], byNode[part.node()].length + 1);
        longer[longer.length - 1] = part.index();
        byNode[part.node()] = longer;
      }
      ofProperty.add(projections.toArray(new Projection[0]));
    }
    watchedNodes =
        IntStream.range(0, ofNode.size()).filter(node -> !ofNode.get(node).isEmpty()).toArray();
  }

  private Tree split(View<?> view, PropertySpec property, List<Projection> out) {
    int node = nodeOf(view);
    if (node < 0) {
      List<Tree> inputs = new ArrayList<>();
      inputsOf(view).forEach(input -> inputs.add(split(input, property, out)));
      return new Tree(view, null, inputs.toArray(new Tree[0]));
    }
    Projection projection =
        new Projection(node, ofNode.get(node).size(), view, property, nodeOf(property.view()) >= 0);
    ofNode.get(node).add(projection);
    out.add(projection);
    return new Tree(view, projection, new Tree[0]);
  }

  private static int nodeOf(View<?> view) {
    if (view instanceof NodeSpec<?> node) {
      return node.index();
    } else if (view instanceof Outside outside) {
      return nodeOf((View<?>) outside.node());
    }
    int node = NO_NODE;
    for (View<?> input : inputsOf(view)) {
      int other = nodeOf(input);
      node = node == NO_NODE || node == other ? other : other == NO_NODE ? node : MANY_NODES;
    }
    return node;
  }

  /**
   * Returns the reading for these bytes, which are those of the view's value or of the whole node.
   */
  int idOf(byte[] bytes, boolean isWholeNode) {
    return 2 * contents.intern(new Content(bytes)).id() + (isWholeNode ? 1 : 0);
  }

  private static final class Content extends Interned<Content> {
    private final byte[] bytes;

    Content(byte[] bytes) {
      super(Hashes.of(bytes));
      this.bytes = bytes;
    }

    @Override
    protected boolean hasContentOf(Content other) {
      return Arrays.equals(bytes, other.bytes);
    }
  }

  static List<View<?>> inputsOf(View<?> derived) {
    return ((DerivedView) derived)
        .inputs().stream().<View<?>>map(input -> (View<?>) input).toList();
  }
}
