package dev.testlab.internal.runner;

import dev.testlab.internal.search.Storage;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Opens the storage that a request asks for. */
final class Storages {
  private Storages() {}

  static Storage open(LoadedModel model, Request request) {
    Path checkpoint = request.checkpoint;
    if (checkpoint == null) {
      return Storage.temporary(request.out, request.maxMemoryBytes);
    }
    // Budgets of time, states and memory, and the threads, may differ from one run to the next.
    Map<String, String> identity = new LinkedHashMap<>();
    identity.put("the model", model.model().getClass().getName());
    identity.put(
        "model code with the digest", CodeDigest.of(model, List.of(checkpoint, request.out)));
    identity.put(
        "--reduction",
        Stream.of(request.reduction.toLowerCase(Locale.ROOT).split(",", -1))
            .map(String::strip)
            .distinct()
            .sorted()
            .collect(Collectors.joining(",")));
    identity.put("--fingerprint-bits", String.valueOf(request.fingerprintBits));
    identity.put("--keep-going", request.keepGoing ? "on" : "off");
    identity.put(
        "--max-depth",
        request.maxDepth == Integer.MAX_VALUE ? "unset" : String.valueOf(request.maxDepth));
    return Storage.lasting(checkpoint, request.maxMemoryBytes, identity, request.checkpointEvery);
  }
}
