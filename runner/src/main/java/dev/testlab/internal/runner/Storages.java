package dev.testlab.internal.runner;

import dev.testlab.internal.search.Storage;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Opens the storage that a request asks for. */
final class Storages {
  private Storages() {}

  /**
   * Where a search keeps its checkpoints if the folder has one of version 1 that must stay as it
   * is.
   */
  static Path beside(Path outdated) {
    return outdated.resolve("version-2");
  }

  static Storage open(LoadedModel model, Request request, boolean isOutdated) {
    Path root = request.checkpoint;
    if (root == null) {
      return Storage.temporary(request.out, request.maxMemoryBytes);
    }
    // Budgets of time, states and memory, and the threads, may differ from one run to the next.
    Map<String, String> identity = new LinkedHashMap<>();
    identity.put("the model", model.program().type().getName());
    identity.put(Storage.CODE, CodeDigest.of(model, List.of(root, request.out)));
    identity.put("--reduction", request.reductions.words());
    identity.put("--fingerprint-bits", String.valueOf(request.fingerprintBits));
    identity.put("--keep-going", request.keepGoing ? "on" : "off");
    identity.put(
        "--max-depth",
        request.maxDepth == Integer.MAX_VALUE ? "unset" : String.valueOf(request.maxDepth));
    return Storage.lasting(
        isOutdated ? beside(root) : root,
        request.maxMemoryBytes,
        identity,
        request.checkpointEvery);
  }
}
