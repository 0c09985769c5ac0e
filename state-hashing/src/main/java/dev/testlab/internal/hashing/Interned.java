package dev.testlab.internal.hashing;

/** A value that an {@link Interner} keeps one copy of, under a small number. */
public abstract class Interned<T> {
  /** A hash of the content: the same in every run, unlike the id. */
  public final long hash;

  /** Set by the interner, before any other thread can see this object. */
  int id = -1;

  protected Interned(long hash) {
    this.hash = hash;
  }

  public final int id() {
    return id;
  }

  protected abstract boolean hasContentOf(T other);
}
