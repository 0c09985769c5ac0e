package dev.testlab.models;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A bundled bug, with true fixes that edit its source and leave its parameters alone.
 *
 * @param strategy the search that is to find its trace
 */
record Bug(String className, String strategy, List<UnaryOperator<Source>> fixes) {
  static List<Bug> all() {
    return List.of(
        of("UnknownPayment", source -> source.replace("waitsForUnknown &&", "")),
        of(
            "WebhookRace",
            source ->
                source
                    .replace("fixed ? \"order\" : \"order/\" + context.self()", "\"order\"")
                    .replace("Select(fixed)", "Select(true)")),
        of(
            "ReplicaLag",
            source -> source.replace("context.send(readsFrom,", "context.send(PRIMARY,")),
        of(
            "OverRefund",
            source -> source.replace("Row.Select(locks)", "Row.Select(true)"),
            Bug::checkInTheDatabase),
        of("DedupLoss", source -> source.replace("if (commitsTogether)", "")),
        of("CancelBeforeTry", source -> source.replace("isFenced = fences", "isFenced = true")),
        of("LeaseWithoutFencing", Bug::fence),
        new Bug("LeaseWithoutFencing", "random", List.of(Bug::fence)),
        of(
            "PaxosAccept",
            source ->
                source.replace(
                    "acceptingPromises ? accept.ballot() : promised", "accept.ballot()")),
        of("RaftStaleVote", source -> source.replace("!checksVotes ||", "")),
        of("RaftFigure8", source -> source.replace("capacity, fixed)", "capacity, true)")),
        of(
            "KafkaTruncation",
            source -> source.replace("Broker(records, fixed)", "Broker(records, true)")),
        of("AbdRegister", source -> source.replace("&& writesBack", "")),
        of(
            "RetryLoop",
            source -> source.replace("warmth = warmth == WARM || keepsProgress ? warmth : 0;", ""),
            Bug::startOverOnce),
        of("WriteAheadLog", source -> source.replace("if (syncsFirst)", "if (true)")),
        of("CheckoutFailover", Bug::forwardToTheOwner));
  }

  @SafeVarargs
  private static Bug of(String className, UnaryOperator<Source>... fixes) {
    return new Bug(className, "exhaustive", List.of(fixes));
  }

  private static Source fence(Source source) {
    return source.replace("fences ? request.token() : 0", "request.token()");
  }

  private static Source checkInTheDatabase(Source source) {
    return source
        .replace(
            "new Row.Commit(refunded.amount() + amount <= CAPTURED ? amount : 0)",
            "new Row.AddIfItFits(amount, CAPTURED)")
        .replace(
            "record Total(",
            "record AddIfItFits(int amount, int limit) implements Request {} record Total(")
        .replace(
            "if (request instanceof Commit commit)",
            "if (request instanceof AddIfItFits add) { total += total + add.amount() <= add.limit()"
                + " ? add.amount() : 0; } else if (request instanceof Commit commit)");
  }

  /** The server answers as before, but a request starts its warm-up over only once. */
  private static Source startOverOnce(Source source) {
    return source
        .replace("int warmth;", "int warmth; boolean hasStartedOver;")
        .replace(
            "|| keepsProgress ? warmth : 0;",
            "|| hasStartedOver ? warmth : 0; hasStartedOver = true;");
  }

  private static Source forwardToTheOwner(Source source) {
    return source
        .replace(
            "record Replicate(",
            "record Forward(String key) implements ToReplica {} record Replicate(")
        .replace(
            "if (message instanceof Pay pay) {",
            "if (message instanceof Forward forward) { onPay(forward.key(), context); } else if"
                + " (message instanceof Pay pay && context.self().equals(B)) { context.send(A, new"
                + " Forward(pay.key())); } else if (message instanceof Pay pay) {");
  }

  @Override
  public String toString() {
    return className + ", " + strategy;
  }
}
