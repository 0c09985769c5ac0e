package dev.testlab.runner;

import static dev.testlab.runner.Script.A;
import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Redacted;
import dev.testlab.internal.load.Program;
import dev.testlab.internal.runner.Replays;
import dev.testlab.internal.runner.Request;
import dev.testlab.internal.trace.Trace;
import dev.testlab.internal.trace.TraceReader;
import dev.testlab.internal.trace.TraceWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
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

  static final class Picker implements Node<Object> {
    @Constant final boolean misaddresses;
    @Redacted String card = "";

    Picker(boolean misaddresses) {
      this.misaddresses = misaddresses;
    }

    @Override
    public void onStart(Context<Object> context) {
      card =
          context.choose(
              IntStream.range(2_700, 3_000).mapToObj(number -> "card-" + number).toList());
      context.setTimer("use");
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      assert !card.equals("card-2999");
      if (misaddresses) {
        context.send(Address.of(card), "oops");
      }
    }
  }

  @Test
  void aRedactedChoiceAmongHundredsReplaysAndAnErrorDoesNotTellIt() {
    Function<Boolean, Model> model =
        misaddresses ->
            setup ->
                setup.always("fine", setup.node(A, () -> new Picker(misaddresses)), picker -> true);
    assertThat(assertViolated(model.apply(false), "no_exception_in_handler", 1).toString())
        .doesNotContain("card-");
    assertThat(explore(model.apply(true)).message())
        .contains("it sends to (redacted)")
        .doesNotContain("card-");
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

  static final class Login implements Node<Object> {
    @Redacted String password = "";

    @Override
    public void onStart(Context<Object> context) {
      context.setTimer("log in");
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      password = "s3cret";
      throw new IllegalStateException("rejected " + password);
    }
  }

  @Test
  void aSecretSetByTheStepThatThrowsIsHidden() {
    Model model = setup -> setup.always("fine", setup.node(A, Login::new), login -> true);
    Result result = assertViolated(model, "no_exception_in_handler", 1);
    assertThat(result.toString()).contains("rejected (redacted)").doesNotContain("s3cret");
    assertThat(result.failures().get(0).trace().orElseThrow()).content().doesNotContain("s3cret");
  }

  static final class Keeper implements Node<Object> {
    @Redacted final List<String> cards = new ArrayList<>();

    @Override
    public void onMessage(Object message, Context<Object> context) {
      for (int i = 0; i < 3_000; i++) {
        cards.add(i == 2_999 ? ((Audit) message).line() : "card-" + i);
      }
    }
  }

  private static Model sending(boolean keeps) {
    return setup -> {
      if (keeps) {
        setup.node(Script.B, Keeper::new);
      } else {
        Script.node(setup, Script.B, Script.QUIET, Script.IGNORE);
      }
      Script.alone(
              Script.arms("go"),
              (self, go, context) -> {
                self.count++;
                context.send(Script.B, new Audit(GOOD));
              },
              self -> self.count == 0)
          .define(setup);
    };
  }

  @Test
  void aSecretStillInFlightIsHiddenAndNoReplayRevealsWhatATraceHides() {
    Path trace = assertViolated(sending(true), "fine", 1).failures().get(0).trace().orElseThrow();
    assertThat(trace).content().contains("Audit", "(redacted)").doesNotContain(GOOD);
    Request request = Request.DEFAULT;
    Trace shrunk =
        new Replays(request)
            .shrink(
                TraceReader.read(trace),
                Program.ofInstance(sending(false)),
                Replays.SHRINK_TIME,
                10)
            .trace();
    assertThat(TraceWriter.write(shrunk)).contains("Audit").doesNotContain(GOOD);
  }
}
