package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Network;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Two-phase commit as Gray and Lamport specify it, on a network that may repeat any message. */
public final class TwoPhaseCommit implements Model {
  enum ToManager {
    PREPARE_TIMER,
    ABORT_TIMER,
    COMMIT,
    ABORT
  }

  enum ToCoordinator {
    COMMIT_TIMER,
    ABORT_TIMER,
    PREPARED
  }

  enum Status {
    WORKING,
    PREPARED,
    COMMITTED,
    ABORTED
  }

  static final Address<ToCoordinator> COORDINATOR = Address.of("coordinator");

  static final class Manager implements Node<ToManager> {
    Status status = Status.WORKING;

    @Override
    public void onStart(Context<ToManager> context) {
      context.setTimer(ToManager.PREPARE_TIMER);
      context.setTimer(ToManager.ABORT_TIMER);
    }

    @Override
    public void onMessage(ToManager message, Context<ToManager> context) {
      status =
          switch (message) {
            case PREPARE_TIMER -> Status.PREPARED;
            case COMMIT -> Status.COMMITTED;
            case ABORT_TIMER, ABORT -> Status.ABORTED;
          };
      if (status == Status.PREPARED) {
        context.send(COORDINATOR, ToCoordinator.PREPARED);
      }
      context.cancelTimer(ToManager.PREPARE_TIMER);
      context.cancelTimer(ToManager.ABORT_TIMER);
    }
  }

  static final class Coordinator implements Node<ToCoordinator> {
    @Constant final List<Address<ToManager>> managers;
    @Nullable ToManager decision;
    final Set<Address<ToManager>> heard = new HashSet<>();

    Coordinator(List<Address<ToManager>> managers) {
      this.managers = managers;
    }

    @Override
    public void onStart(Context<ToCoordinator> context) {
      context.setTimer(ToCoordinator.ABORT_TIMER);
    }

    @Override
    public void onMessage(ToCoordinator message, Context<ToCoordinator> context) {
      if (message != ToCoordinator.PREPARED) {
        decide(message == ToCoordinator.COMMIT_TIMER ? ToManager.COMMIT : ToManager.ABORT, context);
      } else if (decision == null
          && heard.add(context.sender())
          && heard.size() == managers.size()) {
        context.setTimer(ToCoordinator.COMMIT_TIMER);
      }
    }

    private void decide(ToManager outcome, Context<ToCoordinator> context) {
      decision = outcome;
      managers.forEach(manager -> context.send(manager, outcome));
      context.cancelTimer(ToCoordinator.COMMIT_TIMER);
      context.cancelTimer(ToCoordinator.ABORT_TIMER);
    }
  }

  @Override
  public void define(Setup setup) {
    List<Address<ToManager>> addresses = Addresses.numbered("manager", setup.param("managers", 3));

    setup.network(Network.unordered().duplicating());
    setup.node(COORDINATOR, () -> new Coordinator(addresses));
    var managers = addresses.stream().map(address -> setup.node(address, Manager::new)).toList();
    setup.symmetric(managers);

    var statuses = View.all(managers.stream().map(manager -> manager.map(m -> m.status)).toList());
    setup.always(
        "consistent",
        statuses,
        all -> !(all.contains(Status.COMMITTED) && all.contains(Status.ABORTED)));
    setup.sometimes(
        "all_commit", statuses, all -> Collections.frequency(all, Status.COMMITTED) == all.size());
  }
}
