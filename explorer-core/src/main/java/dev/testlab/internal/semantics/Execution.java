package dev.testlab.internal.semantics;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a handler.
 *
 * @param sendsInOrder the sends as the handler made them, even if it then threw
 */
public record Execution(
    Outcome outcome,
    List<Event> sendsInOrder,
    @Nullable RestartPoint restart,
    @Nullable Throwable thrown) {}
