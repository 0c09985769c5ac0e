package dev.testlab;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a field or record component, of any class, whose value must not be written to a trace or a
 * report. The field is still state, and the trace still replays.
 *
 * <p>A copy of the value in a message, another field, a choice or an exception is hidden too, as
 * text, characters or bytes, if it has at least three characters. Parameters are never hidden.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Redacted {}
