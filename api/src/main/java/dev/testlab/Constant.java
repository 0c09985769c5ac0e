package dev.testlab;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a field that is not state: configuration, a logger, a strategy, the list of peers. Its
 * value comes from the node's factory, may be of any type, must not change, and is not renamed by
 * symmetry.
 *
 * <p>Only for the instance fields of a {@link Node} itself; elsewhere it is an error.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Constant {}
