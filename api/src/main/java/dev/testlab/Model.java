package dev.testlab;

/**
 * A protocol to check: its nodes, its faults and its properties.
 *
 * <p>To be run by name, or to have its traces replayed, a model is a public class with a public
 * constructor that takes no arguments.
 */
@FunctionalInterface
public interface Model {
  /** Declares the model. With the same parameters it must declare the same things every time. */
  void define(Setup setup);
}
