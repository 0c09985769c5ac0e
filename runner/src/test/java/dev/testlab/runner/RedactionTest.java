package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Redacted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedactionTest extends ExplorerTestBase {
  private static final String GOOD = "4000-1111";
  private static final String BAD = "4000-2222";

  record Charge(String order, @Redacted String card) {}

  record Audit(String line) {}

  static final class Vault implements Node<Object> {
    @Constant @Redacted final String apiKey = "sk_live_42";
    @Redacted final List<String> cards = new ArrayList<>();
    String lastLine = "";

    @Override
    public void onStart(Context<Object> context) {
      context.send(A, new Charge("order", GOOD));
      context.send(A, new Charge("order", context.choose(List.of(GOOD, BAD))));
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      if (message instanceof Charge charge) {
        cards.add(charge.card());
        context.send(A, new Audit("charged " + charge.card() + " with " + apiKey));
      } else {
        lastLine = ((Audit) message).line();
        assert !cards.equals(List.of(BAD, GOOD)) : "declined " + cards;
      }
    }
  }

  @Test
  void aRedactedValueAndItsCopiesAreInNoOutputAndTheTraceStillReplays() throws IOException {
    Model model = setup -> setup.always("fine", setup.node(A, Vault::new), vault -> true);
    Result result = assertViolated(model, "no_exception_in_handler", 3);
    Path trace = result.failures().get(0).trace().orElseThrow();
    assertThat(
            List.of(
                result.toString(),
                Files.readString(trace),
                Testlab.replay(trace, model, options()).toString()))
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains("(redacted)", "order", "declined")
                    .doesNotContain("4000", "sk_live"));
  }
}
