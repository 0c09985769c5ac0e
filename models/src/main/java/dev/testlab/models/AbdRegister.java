package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Register;
import dev.testlab.Setup;
import java.util.List;

/**
 * The register of Attiya, Bar-Noy and Dolev, with one writer. A read asks a majority and takes the
 * latest value. Unless it then writes that back ({@code fixed}), a later read can see an older one.
 */
public final class AbdRegister implements Model {
  sealed interface ToServer {}

  record Query(int round) implements ToServer {}

  /** The writer's nth write has the value n, so a value is its own timestamp. */
  record Store(int round, int value) implements ToServer {}

  sealed interface ToClient {}

  record Begin() implements ToClient {}

  record Reply(int round, int value) implements ToClient {}

  static final class Server implements Node<ToServer> {
    int value;

    @Override
    public void onMessage(ToServer message, Context<ToServer> context) {
      if (message instanceof Store store) {
        value = Math.max(value, store.value());
        context.send(context.sender(), new Reply(store.round(), store.value()));
      } else {
        context.send(context.sender(), new Reply(((Query) message).round(), value));
      }
    }
  }

  static final class Client implements Node<ToClient> {
    @Constant final List<Address<ToServer>> servers;
    @Constant final boolean isWriter;
    @Constant final boolean writesBack;
    int round;
    int replies;
    int value;
    boolean isStoring;

    Client(List<Address<ToServer>> servers, boolean isWriter, boolean writesBack) {
      this.servers = servers;
      this.isWriter = isWriter;
      this.writesBack = writesBack;
    }

    @Override
    public void onStart(Context<ToClient> context) {
      context.setTimer(new Begin());
    }

    @Override
    public void onMessage(ToClient message, Context<ToClient> context) {
      if (message instanceof Begin) {
        value = isWriter ? value + 1 : 0;
        context.invoke(isWriter ? new Register.Write(value) : new Register.Read());
        broadcast(isWriter, context);
      } else if (message instanceof Reply reply && reply.round() == round) {
        value = Math.max(value, reply.value());
        if (++replies > servers.size() / 2) {
          round++;
          replies = 0;
          onMajority(context);
        }
      }
    }

    private void onMajority(Context<ToClient> context) {
      if (!isStoring && writesBack) {
        broadcast(true, context);
      } else {
        context.complete(isWriter ? null : Integer.valueOf(value));
        context.setTimer(new Begin());
      }
    }

    private void broadcast(boolean stores, Context<ToClient> context) {
      isStoring = stores;
      servers.forEach(
          server -> context.send(server, stores ? new Store(round, value) : new Query(round)));
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    List<Address<ToServer>> servers = Addresses.numbered("server", setup.param("servers", 3));
    setup.limitTimers(setup.param("operations", 2));
    setup.symmetric(servers.stream().map(address -> setup.node(address, Server::new)).toList());
    setup.node(Address.<ToClient>of("writer"), () -> new Client(servers, true, fixed));
    var reader =
        setup.node(Address.<ToClient>of("reader"), () -> new Client(servers, false, fixed));

    setup.linearizable("linearizable", () -> new Register(0));
    setup.sometimes("a_write_is_read", reader, client -> client.value > 0);
  }
}
