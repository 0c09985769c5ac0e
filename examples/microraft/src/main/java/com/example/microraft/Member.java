package com.example.microraft;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Environment;
import dev.testlab.Node;
import dev.testlab.Register;
import io.microraft.Ordered;
import io.microraft.QueryPolicy;
import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.model.message.RaftMessage;
import io.microraft.transport.Transport;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One of MicroRaft's own nodes, with its transport, executor, clock and random numbers taken from
 * Testlab.
 */
final class Member implements Node<Object> {
  /** A record, so that its hash code is the same in every run. */
  record Endpoint(Address<Object> address) implements RaftEndpoint {
    @Override
    public Object getId() {
      return address.name();
    }
  }

  /** A small log makes a node cheap to build. */
  private static final RaftConfig CONFIG =
      RaftConfig.newBuilder()
          .setLeaderHeartbeatPeriodSecs(1)
          .setLeaderHeartbeatTimeoutSecs(2)
          .setRaftNodeReportPublishPeriodSecs(5)
          .setCommitCountToTakeSnapshot(100)
          .setMaxPendingLogEntryCount(20)
          .build();

  private static final Method QUERY =
      Stream.of(RaftNode.class.getMethods())
          .filter(method -> method.getName().equals("query"))
          .findFirst()
          .orElseThrow();

  private final RaftNode raft;

  Member(Environment<Object> environment) {
    raft =
        RaftNode.newBuilder()
            .setGroupId("group")
            .setLocalEndpoint(new Endpoint(environment.self()))
            .setInitialGroupMembers(
                endpoints(MicroRaftModel.MEMBERS), endpoints(MicroRaftModel.VOTERS))
            .setConfig(CONFIG)
            .setStateMachine(new RegisterMachine())
            .setTransport(transport(environment))
            .setExecutor(new WatchedExecutor(environment.executor()))
            .setClock(environment.clock())
            .setRandom(environment.random())
            .build();
  }

  private static List<RaftEndpoint> endpoints(List<Address<Object>> addresses) {
    return addresses.stream().<RaftEndpoint>map(Endpoint::new).toList();
  }

  private static Transport transport(Environment<Object> environment) {
    return new Transport() {
      @Override
      public void send(RaftEndpoint target, RaftMessage message) {
        environment.send(((Endpoint) target).address(), message);
      }

      @Override
      public boolean isReachable(RaftEndpoint endpoint) {
        return true;
      }
    };
  }

  @Override
  public void onStart(Context<Object> context) {
    raft.start();
  }

  @Override
  public void onMessage(Object message, Context<Object> context) {
    if (!(message instanceof Client.Request request)) {
      raft.handle((RaftMessage) message);
      return;
    }
    Address<Client.Message> client = context.sender();
    if (raft.getLocalEndpoint().equals(raft.getTerm().getLeaderEndpoint())) {
      // A failure may still take effect, so the client hears nothing of it.
      submit(request.operation())
          .thenAccept(
              done -> context.send(client, new Client.Done(request.number(), done.getResult())));
    } else {
      context.send(client, new Client.Refused(request.number()));
    }
  }

  /** The parameters of {@code query} changed after 0.5. */
  @SuppressWarnings("unchecked")
  private CompletableFuture<Ordered<Object>> submit(Register.Operation operation) {
    if (operation instanceof Register.Write) {
      return raft.replicate(operation);
    }
    try {
      return (CompletableFuture<Ordered<Object>>)
          (QUERY.getParameterCount() == 3
              ? QUERY.invoke(raft, operation, QueryPolicy.LINEARIZABLE, 0L)
              : QUERY.invoke(
                  raft, operation, QueryPolicy.LINEARIZABLE, Optional.empty(), Optional.empty()));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
