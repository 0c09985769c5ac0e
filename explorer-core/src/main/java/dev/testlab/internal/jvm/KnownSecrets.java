package dev.testlab.internal.jvm;

import dev.testlab.Redacted;
import dev.testlab.internal.codec.Secrets;
import java.util.List;

/** What the redacted fields of one model have held. Threads share it. */
public final class KnownSecrets {
  /** A search that draws ever new secrets must not fill the heap with them. */
  private static final int MAX_SPELLINGS = 300_000;

  /** Those of any step, for the messages of errors. */
  public final Secrets all = none();

  private final Secrets atStartUp = none();
  private volatile boolean areDeclared;

  private static Secrets none() {
    return new Secrets(field -> field.isAnnotationPresent(Redacted.class));
  }

  /**
   * A trace hides only these and what its own run meets, so that it does not depend on the search.
   */
  public Secrets forNewRun() {
    Secrets secrets = none();
    secrets.addAll(atStartUp);
    return secrets;
  }

  /** Tells whether some class of the model has a redacted field. */
  public boolean areDeclared() {
    return areDeclared;
  }

  int note(Object secret) {
    if (all.clearBeyond(MAX_SPELLINGS)) {
      all.addAll(atStartUp);
    }
    return all.remember(secret);
  }

  int noteAtStartUp(Object secret) {
    atStartUp.remember(secret);
    return all.remember(secret);
  }

  void declare(List<Object> constants) {
    areDeclared = true;
    constants.forEach(this::noteAtStartUp);
  }
}
