package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * After etcd's issue 11456. Workers add one to a counter under a lock with a lease. One stalls
 * after it has looked at its clock, and overwrites its successor. The fix has the store check a
 * token.
 */
public final class LeaseWithoutFencing implements Model {
  sealed interface ToLock {}

  record Acquire() implements ToLock {}

  record Release(int token) implements ToLock {}

  record Expire() implements ToLock {}

  sealed interface ToWorker {}

  record Granted(int token) implements ToWorker {}

  record Count(int value) implements ToWorker {}

  record Written() implements ToWorker {}

  sealed interface ToStore {
    int token();
  }

  record Read(int token) implements ToStore {}

  record Write(int token, int value) implements ToStore {}

  static final Duration LEASE = Duration.ofSeconds(10);
  static final Address<ToLock> LOCK = Address.of("lock");
  static final Address<ToStore> STORE = Address.of("store");

  static final class Lock implements Node<ToLock> {
    /** The first holds the lease. */
    final List<Address<ToWorker>> queue = new ArrayList<>();

    int token;

    @Override
    public void onMessage(ToLock message, Context<ToLock> context) {
      if (message instanceof Acquire) {
        queue.add(context.sender());
        if (queue.size() == 1) {
          grant(context);
        }
      } else if (!queue.isEmpty()
          && (message instanceof Expire || message.equals(new Release(token)))) {
        queue.remove(0);
        context.cancelTimer(new Expire());
        if (!queue.isEmpty()) {
          grant(context);
        }
      }
    }

    private void grant(Context<ToLock> context) {
      context.send(queue.get(0), new Granted(++token));
      context.setTimer(new Expire(), LEASE);
    }
  }

  static final class Worker implements Node<ToWorker> {
    /** Counted from the request, so it is never later than the lock's own. */
    Instant expiry = Instant.MIN;

    int token;

    @Override
    public void onStart(Context<ToWorker> context) {
      expiry = context.now().plus(LEASE);
      context.send(LOCK, new Acquire());
    }

    @Override
    public void onMessage(ToWorker message, Context<ToWorker> context) {
      if (message instanceof Granted granted) {
        token = granted.token();
        context.send(STORE, new Read(token));
      } else if (message instanceof Count count && context.now().isBefore(expiry)) {
        context.send(STORE, new Write(token, count.value() + 1));
      } else {
        context.send(LOCK, new Release(token));
      }
    }
  }

  static final class Store implements Node<ToStore> {
    @Constant final boolean fences;
    int highestToken;
    int value;
    int writes;

    Store(boolean fences) {
      this.fences = fences;
    }

    @Override
    public void onMessage(ToStore request, Context<ToStore> context) {
      if (request.token() < highestToken) {
        return;
      }
      highestToken = fences ? request.token() : 0;
      if (request instanceof Write write) {
        value = write.value();
        writes++;
        context.send(context.sender(), new Written());
      } else {
        context.send(context.sender(), new Count(value));
      }
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    setup.time().drift(0.001);
    List<Address<ToWorker>> workers = Addresses.numbered("worker", setup.param("workers", 3));
    workers.forEach(address -> setup.node(address, Worker::new));
    setup.node(LOCK, Lock::new);
    var store = setup.node(STORE, () -> new Store(fixed));

    setup.always("no_update_is_lost", store, node -> node.value == node.writes);
    setup.sometimes("every_worker_writes", store, node -> node.writes == workers.size());
  }
}
