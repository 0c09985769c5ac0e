package dev.testlab.live;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.failsafe.Timeout;
import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.Environment;
import dev.testlab.ExternalService;
import dev.testlab.ExternalService.Answer;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A shop that charges for one order through a retry library, in at most two attempts. The provider
 * carries out each idempotency key once, so a new key for each attempt can charge twice.
 */
public final class Payments implements Model {
  enum Library {
    RESILIENCE4J_ON_THE_ENVIRONMENTS_EXECUTOR,
    RESILIENCE4J_ON_ITS_OWN_POOL,
    FAILSAFE
  }

  record Charge(int request, String idempotencyKey) {}

  record Reply(int request, Answer answer) {}

  static final Address<Reply> SHOP = Address.of("shop");
  static final Address<Charge> PROVIDER = Address.of("provider");

  static final class Shop implements Node<Reply> {
    private final Environment<Reply> environment;
    private final Library library;
    private final boolean hasStableKey;
    private final Map<Integer, CompletableFuture<Answer>> pending = new ConcurrentHashMap<>();
    private final AtomicInteger requests = new AtomicInteger();
    private CompletableFuture<Answer> payment;

    Shop(Environment<Reply> environment, Library library, boolean hasStableKey) {
      this.environment = environment;
      this.library = library;
      this.hasStableKey = hasStableKey;
    }

    @Override
    public void onStart(Context<Reply> context) {
      payment =
          switch (library) {
            case RESILIENCE4J_ON_THE_ENVIRONMENTS_EXECUTOR ->
                withResilience4j(
                    IntervalFunction.ofRandomized(Duration.ofMillis(500)), environment.executor());
            case RESILIENCE4J_ON_ITS_OWN_POOL ->
                withResilience4j(
                    IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(500), 2),
                    Executors.newScheduledThreadPool(1));
            case FAILSAFE -> withFailsafe();
          };
    }

    @Override
    public void onMessage(Reply reply, Context<Reply> context) {
      CompletableFuture<Answer> call = pending.remove(reply.request());
      if (call == null) {
        return;
      }
      if (reply.answer() == Answer.SUCCEEDED) {
        call.complete(reply.answer());
      } else {
        call.completeExceptionally(new IOException("the provider answered " + reply.answer()));
      }
    }

    private CompletableFuture<Answer> withResilience4j(
        IntervalFunction backoff, ScheduledExecutorService scheduler) {
      RetryConfig config =
          RetryConfig.custom()
              .maxAttempts(2)
              .intervalFunction(backoff)
              .retryExceptions(IOException.class)
              .build();
      return Retry.of("charge", config)
          .executeCompletionStage(scheduler, this::charge)
          .toCompletableFuture();
    }

    private CompletableFuture<Answer> withFailsafe() {
      RetryPolicy<Answer> retry =
          RetryPolicy.<Answer>builder()
              .withMaxAttempts(2)
              .withDelay(Duration.ofMillis(100))
              .build();
      Timeout<Answer> timeout = Timeout.of(Duration.ofSeconds(1));
      return Failsafe.with(retry).compose(timeout).getStageAsync(this::charge);
    }

    private CompletionStage<Answer> charge() {
      int request = requests.incrementAndGet();
      CompletableFuture<Answer> call = new CompletableFuture<>();
      pending.put(request, call);
      String key = hasStableKey ? "order-17" : UUID.randomUUID().toString();
      environment.send(PROVIDER, new Charge(request, key));
      return call;
    }

    boolean wasPaidOnRetry() {
      return requests.get() == 2 && payment.isDone() && !payment.isCompletedExceptionally();
    }
  }

  @Override
  public void define(Setup setup) {
    Library library = setup.param("library", Library.FAILSAFE);
    boolean hasStableKey = setup.param("stableKey", true);
    if (setup.param("time", false)) {
      setup.time();
    }
    // Failsafe's provider is only slow, so that nothing but the Timeout can cause the retry.
    int faults = library == Library.FAILSAFE ? 0 : 1;
    var shop = setup.opaque(SHOP, environment -> new Shop(environment, library, hasStableKey));
    var provider =
        setup.node(
            PROVIDER,
            () ->
                new ExternalService<Charge>(
                        faults, (charge, answer) -> new Reply(charge.request(), answer))
                    .idempotentBy(Charge::idempotencyKey));

    setup.always("charged_at_most_once", provider.effects(Charge.class), all -> all.size() <= 1);
    // These two keep a search that never ran the library's tasks from passing.
    setup.sometimes("paid_on_retry", shop.map(Shop::wasPaidOnRetry), paid -> paid);
    setup.atEnd("payment_is_settled", shop.map(s -> s.payment.isDone()), done -> done);
  }
}
