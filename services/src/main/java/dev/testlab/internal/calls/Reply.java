package dev.testlab.internal.calls;

import dev.testlab.internal.database.SqlReply;
import dev.testlab.internal.hashing.Hashes;

/** The answer to a {@link Request}, with a digest that is equal only for equal answers. */
public record Reply(Object value, long digest) {
  public static final Reply GO = of(true);

  /** For a number, a text or a boolean. */
  public static Reply of(Object plain) {
    return new Reply(plain, Hashes.of(plain.toString()));
  }

  public static Reply of(SqlReply reply) {
    return new Reply(reply, reply.digest());
  }

  public static Reply of(PortReply reply) {
    return new Reply(
        reply,
        reply.bytes() == null ? 1 : Hashes.of(Hashes.of(reply.bytes()), reply.isThrown() ? 1 : 0));
  }
}
