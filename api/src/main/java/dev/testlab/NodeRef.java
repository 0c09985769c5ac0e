package dev.testlab;

/**
 * A declared node, and the view of its fields.
 *
 * @param <N> the node's class
 */
public interface NodeRef<N> extends View<N> {}
