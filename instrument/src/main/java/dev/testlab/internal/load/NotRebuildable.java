package dev.testlab.internal.load;

/**
 * A model that was passed as an instance holds an object that cannot be built in another loader.
 */
public final class NotRebuildable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  NotRebuildable(String what) {
    super(
        "the model holds "
            + what
            + ", which Testlab cannot rebuild among the classes that it rewrites; make that object"
            + " in define or in a node's factory");
  }
}
