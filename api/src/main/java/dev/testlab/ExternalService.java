package dev.testlab;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A node for a service outside the protocol, such as a payment provider. It answers each request,
 * and records each one that it carries out as an {@linkplain Context#effect effect}.
 *
 * @param <R> its requests
 */
public final class ExternalService<R> implements Node<R> {
  /** What the caller learns. */
  public enum Answer {
    /** The request was carried out. */
    SUCCEEDED,
    /** It was not. */
    FAILED,
    /** It may have been, or not, or may still be at any later moment. */
    TIMED_OUT
  }

  private enum Fate {
    SUCCEEDS,
    FAILS,
    SUCCEEDS_BUT_TIMES_OUT,
    TIMES_OUT,
    TIMES_OUT_BUT_SUCCEEDS_LATER
  }

  /** The timer of a request that has timed out. The number of its fault keeps equal ones apart. */
  private record LateRequest(Object request, int fault) {}

  @Constant private final int maxFaults;
  @Constant private final BiFunction<? super R, Answer, ?> reply;
  @Constant private final @Nullable Function<? super R, ?> key;
  @Durable private final Set<Object> keys = new HashSet<>();
  @Durable private int faults;

  /**
   * Makes a service that fails or times out up to {@code maxFaults} times in a run.
   *
   * @param reply makes the message that goes back to the sender of a request
   */
  public ExternalService(int maxFaults, BiFunction<? super R, Answer, ?> reply) {
    this(maxFaults, reply, null);
  }

  private ExternalService(
      int maxFaults, BiFunction<? super R, Answer, ?> reply, @Nullable Function<? super R, ?> key) {
    if (maxFaults < 0) {
      throw new IllegalArgumentException("the faults of an external service cannot be negative");
    }
    this.maxFaults = maxFaults;
    this.reply = reply;
    this.key = key;
  }

  /**
   * Returns a service that carries out only the first of the requests with equal keys. The others
   * succeed or time out.
   */
  public ExternalService<R> idempotentBy(Function<? super R, ?> idempotencyKey) {
    return new ExternalService<>(maxFaults, reply, idempotencyKey);
  }

  @Override
  @SuppressWarnings("unchecked") // A late request is only ever one that came as an R.
  public void onMessage(R message, Context<R> context) {
    if (message instanceof LateRequest late) {
      carryOut((R) late.request(), context);
    } else {
      answer(message, context);
    }
  }

  private void carryOut(R request, Context<R> context) {
    if (key == null || keys.add(key.apply(request))) {
      context.effect(request);
    }
  }

  @SuppressWarnings("unchecked") // The timer comes back to onMessage, which knows it.
  private void answer(R request, Context<R> context) {
    boolean isRepeat = key != null && keys.contains(key.apply(request));
    List<Fate> fates = isRepeat ? List.of(Fate.SUCCEEDS, Fate.TIMES_OUT) : List.of(Fate.values());
    Fate fate = faults < maxFaults ? context.choose(fates) : Fate.SUCCEEDS;
    faults += fate == Fate.SUCCEEDS ? 0 : 1;
    if (fate == Fate.SUCCEEDS || fate == Fate.SUCCEEDS_BUT_TIMES_OUT) {
      carryOut(request, context);
    } else if (fate == Fate.TIMES_OUT_BUT_SUCCEEDS_LATER) {
      context.setTimer((R) new LateRequest(request, faults));
    }
    Answer answer =
        fate == Fate.SUCCEEDS
            ? Answer.SUCCEEDED
            : fate == Fate.FAILS ? Answer.FAILED : Answer.TIMED_OUT;
    context.send(context.sender(), reply.apply(request, answer));
  }
}
