package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import java.util.List;

/**
 * A client retries for as long as the server is warming up. Each request that is turned away makes
 * the server start over, so the two may never settle. With {@code fixed} it keeps its progress, and
 * fairness alone sees to it that the client is served.
 */
public final class RetryLoop implements Model {
  enum ToServer {
    REQUEST,
    WARM_UP
  }

  enum ToClient {
    BUSY,
    RETRY,
    SERVED
  }

  static final int WARM = 2;
  static final Address<ToServer> SERVER = Address.of("server");

  static final class Client implements Node<ToClient> {
    boolean isServed;

    @Override
    public void onStart(Context<ToClient> context) {
      context.send(SERVER, ToServer.REQUEST);
    }

    @Override
    public void onMessage(ToClient message, Context<ToClient> context) {
      switch (message) {
        case BUSY -> context.setTimer(ToClient.RETRY);
        case RETRY -> onStart(context);
        case SERVED -> isServed = true;
      }
    }
  }

  static final class Server implements Node<ToServer> {
    @Constant final boolean keepsProgress;
    int warmth;

    Server(boolean keepsProgress) {
      this.keepsProgress = keepsProgress;
    }

    @Override
    public void onStart(Context<ToServer> context) {
      context.setTimer(ToServer.WARM_UP);
    }

    @Override
    public void onMessage(ToServer message, Context<ToServer> context) {
      if (message == ToServer.REQUEST) {
        context.send(context.sender(), warmth == WARM ? ToClient.SERVED : ToClient.BUSY);
        warmth = warmth == WARM || keepsProgress ? warmth : 0;
      } else if (++warmth < WARM) {
        context.setTimer(message);
      }
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    var client = setup.node(Address.<ToClient>of("client"), Client::new);
    var server = setup.node(SERVER, () -> new Server(fixed));
    setup.restarts(setup.param("restarts", 1), List.of(server)).betweenHandlersOnly();

    setup.eventually("the_client_is_served", client, node -> node.isServed);
    setup.sometimes("the_server_warms_up", server, node -> node.warmth == WARM);
  }
}
