package dev.testlab.internal.model;

import dev.testlab.Context;
import dev.testlab.Node;

/** Stands in a model's list of nodes where there are no fields to copy. */
public final class Placeholder implements Node<Object> {
  @Override
  public void onMessage(Object message, Context<Object> context) {
    throw new InputException("it is no node of the model, and takes no message");
  }
}
