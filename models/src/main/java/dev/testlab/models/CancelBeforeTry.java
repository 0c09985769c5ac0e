package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.List;

/**
 * The suspension hazard of Seata's try-confirm-cancel. A Cancel overtakes its Try, finds nothing to
 * undo, and the Try then reserves for ever. The fix has Cancel leave a fence row.
 */
public final class CancelBeforeTry implements Model {
  enum ToBranch {
    TRY,
    CONFIRM,
    CANCEL
  }

  enum ToCoordinator {
    TRIED,
    TIMEOUT
  }

  static final class Coordinator implements Node<ToCoordinator> {
    @Constant final List<Address<ToBranch>> branches;
    int tried;
    boolean hasDecided;

    Coordinator(List<Address<ToBranch>> branches) {
      this.branches = branches;
    }

    @Override
    public void onStart(Context<ToCoordinator> context) {
      branches.forEach(branch -> context.send(branch, ToBranch.TRY));
      context.setTimer(ToCoordinator.TIMEOUT);
    }

    @Override
    public void onMessage(ToCoordinator message, Context<ToCoordinator> context) {
      boolean timedOut = message == ToCoordinator.TIMEOUT;
      if (!hasDecided && (timedOut || ++tried == branches.size())) {
        hasDecided = true;
        context.cancelTimer(ToCoordinator.TIMEOUT);
        branches.forEach(
            branch -> context.send(branch, timedOut ? ToBranch.CANCEL : ToBranch.CONFIRM));
      }
    }
  }

  static final class Branch implements Node<ToBranch> {
    @Constant final boolean fences;
    boolean isReserved;
    boolean isFenced;
    boolean isConfirmed;

    Branch(boolean fences) {
      this.fences = fences;
    }

    @Override
    public void onMessage(ToBranch message, Context<ToBranch> context) {
      if (message != ToBranch.TRY) {
        isConfirmed = message == ToBranch.CONFIRM;
        isReserved = false;
        isFenced = fences;
      } else if (!isFenced) {
        isReserved = true;
        context.send(context.sender(), ToCoordinator.TRIED);
      }
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    List<Address<ToBranch>> addresses = Addresses.numbered("branch", setup.param("branches", 2));
    setup.node(Address.<ToCoordinator>of("coordinator"), () -> new Coordinator(addresses));
    var branches =
        addresses.stream().map(address -> setup.node(address, () -> new Branch(fixed))).toList();

    setup.atEnd(
        "nothing_stays_reserved",
        View.all(branches.stream().map(branch -> branch.map(node -> node.isReserved)).toList()),
        reserved -> !reserved.contains(true));
    setup.sometimes("a_branch_is_confirmed", branches.get(0), branch -> branch.isConfirmed);
  }
}
