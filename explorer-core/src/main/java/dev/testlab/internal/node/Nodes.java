package dev.testlab.internal.node;

import dev.testlab.Address;
import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.codec.Shapes;
import dev.testlab.internal.faults.Faults;
import dev.testlab.internal.hooks.Clocks;
import dev.testlab.internal.jvm.Doubts;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.model.Definition;
import dev.testlab.internal.model.NodeSpec;
import dev.testlab.internal.model.World;
import dev.testlab.internal.table.StepTable;
import dev.testlab.internal.table.Tally;
import dev.testlab.internal.table.Watch;
import java.security.SecureRandom;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What the threads of one search share in order to run a model's nodes. */
public final class Nodes {
  public final Definition definition;
  public final StepTable table;
  public final Faults faults;
  public final Shapes shapes;
  public final NodeClass[] classes;
  public final Watch watch;
  public final Tally tally;

  /** For a model with services. */
  public final @Nullable Simulation simulation;

  /** For the benchmarks, which fail on any rise. */
  public final LongAdder handlerCalls = new LongAdder();

  /** Whether the outcomes of some step depend on a hash order or a random value. */
  public volatile boolean hasOpenChoices;

  /** Calls each node's factory, and so belongs under the watchdog. */
  public Nodes(Definition definition, Watch watch) {
    this(definition, watch, new Tally(), new SharedRoots(definition), null);
  }

  /** Returns the same nodes over an empty table. */
  public Nodes emptied() {
    return new Nodes(definition, watch, tally, null, simulation);
  }

  /**
   * Like {@link #emptied}, with a tally of its own. Building it resets the statics, so steps must
   * wait.
   */
  public Nodes apart() {
    return definition
        .jvm()
        .shared
        .alone(() -> new Nodes(definition, watch, new Tally(), null, simulation));
  }

  private Nodes(
      Definition definition,
      Watch watch,
      Tally tally,
      @Nullable SharedRoots roots,
      @Nullable Simulation opened) {
    this.definition = definition;
    this.watch = watch;
    this.tally = tally;
    this.table = new StepTable(definition);
    Jvm jvm = definition.jvm();
    classes = new NodeClass[definition.nodes().size()];
    Set<Class<?>> hosts = new LinkedHashSet<>(List.of(definition.model().getClass()));
    for (NodeSpec<?> node : definition.nodes()) {
      classes[node.index()] = new NodeClass(node, jvm);
      hosts.add(classes[node.index()].type);
    }
    if (roots != null) {
      roots.pin(classes);
    }
    shapes =
        new Shapes(
            definition.adapters(),
            List.copyOf(hosts),
            Marks::inspectPart,
            jvm.shared.objects,
            jvm.detail());
    // These keep nothing: the scope of a step answers for them.
    shapes.addAtom(
        Clocks.SystemClock.class,
        clock -> clock.getZone().getId(),
        zone -> new Clocks.SystemClock(ZoneId.of(zone)));
    shapes.addAtom(SecureRandom.class, random -> "unseeded", text -> new SecureRandom());
    shapes.addAtom(
        ThreadLocalRandom.class, random -> "unseeded", text -> ThreadLocalRandom.current());
    shapes.addAtom(Address.class, Object::toString, Address::of);
    Codec codec = new Codec(shapes);
    for (int node = 0; node < classes.length; node++) {
      classes[node].study(definition.canRestart(node), codec);
    }
    faults = new Faults(definition, table, codec);
    jvm.shared.start().restore();
    simulation =
        opened == null && definition.world().subsystem instanceof Simulation.Source source
            ? source.open(this)
            : opened;
  }

  /** Returns one thread's way to run a node. {@code doubts} is null for a run on live objects. */
  public NodeKind kindOf(int node, Codec codec, @Nullable Doubts doubts) {
    World world = definition.world();
    if (node == world.networkNode || node == world.timeNode) {
      return new HiddenNode(this, classes[node], codec);
    } else if (node == world.servicesNode) {
      return new SimulatedNode(this, node, codec);
    }
    return classes[node].isOpaque
        ? new ReplayedNode(this, node, codec, doubts)
        : new CopiedNode(this, classes[node], codec);
  }

  public Class<?> classOf(int node) {
    return classes[node].declaredType();
  }

  /** Returns the simple name of a node's class, or nothing for a lambda or an anonymous class. */
  public String classNameOf(int node) {
    Class<?> type = classOf(node);
    return type.isHidden()
            || definition.world().isHidden(node)
            || node == definition.world().servicesNode
        ? ""
        : type.getSimpleName();
  }
}
