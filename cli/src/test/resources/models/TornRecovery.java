import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Durable;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import java.util.List;

/** A node that survives one interrupted start, but not two in a row. */
public class TornRecovery implements Model {
  static class Server implements Node<String> {
    @Durable int unfinishedStarts;
    boolean isBroken;

    public void onStart(Context<String> context) {
      isBroken = unfinishedStarts++ > 1;
      context.send(context.self(), "hello");
      unfinishedStarts = 0;
    }

    public void onMessage(String hello, Context<String> context) {}
  }

  public void define(Setup setup) {
    var server = setup.node(Address.<String>of("server"), Server::new);
    setup.restarts(3, List.of(server));
    setup.always("recovers", server, s -> !s.isBroken);
  }
}
