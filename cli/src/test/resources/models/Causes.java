import dev.testlab.*;
import java.util.*;

/** A server gets A and B. Each plot fails for a cause that is easily taken for another. */
public class Causes implements Model {
  enum Message { A, B, TICK }

  static final Address<Message> CLIENT = Address.of("client");
  static final Address<Message> SERVER = Address.of("server");

  static class Client implements Node<Message> {
    @Constant final boolean sendsA;

    Client(boolean sendsA) {
      this.sendsA = sendsA;
    }

    public void onStart(Context<Message> context) {
      if (sendsA) {
        context.send(SERVER, Message.A);
      }
      context.send(SERVER, Message.B);
    }

    public void onMessage(Message message, Context<Message> context) {}
  }

  static class Server implements Node<Message> {
    @Constant final String plot;
    @Durable String seen = "";
    int ticks;

    Server(String plot) {
      this.plot = plot;
    }

    public void onMessage(Message message, Context<Message> context) {
      if (message == Message.TICK) {
        ticks++;
      } else {
        seen += message;
      }
      if (plot.equals("put_off") && message != Message.A) {
        context.setTimer(Message.TICK);
      } else if (plot.startsWith("choice") && message == Message.B) {
        seen += context.choose(List.of("good", "bad"));
      }
      if (plot.equals("choice_not_fault")) {
        context.send(CLIENT, Message.A);
        context.send(CLIENT, Message.B);
      }
    }
  }

  public void define(Setup setup) {
    String plot = setup.param("plot", "loss");
    setup.node(CLIENT, () -> new Client(!plot.equals("choice_not_fault")));
    var server = setup.node(SERVER, () -> new Server(plot));
    switch (plot) {
      case "choice_not_order" ->
          setup.always("ok", server, node -> !node.seen.matches("ABbad|BbadA"));
      case "choice_not_fault" -> {
        setup.restarts(1, List.of(server));
        setup.atEnd("ok", server, node -> !node.seen.contains("bad"));
      }
      case "choice_unseen" -> setup.always("ok", server, node -> !node.seen.matches("A|BbadA"));
      case "put_off" -> setup.always("ok", server, node -> !node.seen.equals("A") && node.ticks < 50);
      default -> {
        setup.network(Network.fifo().lossy(1));
        setup.atEnd("ok", server, node -> node.seen.contains("A"));
      }
    }
  }
}
