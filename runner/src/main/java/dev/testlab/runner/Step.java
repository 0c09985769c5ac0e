package dev.testlab.runner;

import java.util.List;
import java.util.Map;

/**
 * One step of a failure, in the words of its report. Redacted values are left out.
 *
 * @param event what happened at the node, such as {@code Pay[k1] from client}
 * @param changes the new value of each field that changed
 * @param sends each message that it sent, such as {@code Capture[k1] to provider}
 */
public record Step(String node, String event, Map<String, String> changes, List<String> sends) {}
