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
    Path root = request.get(Setting.CHECKPOINT).orElse(null);
    if (root == null) {
      return Storage.temporary(request.get(Setting.OUT), request.get(Setting.MAX_MEMORY));
    }
    // Budgets of time, states and memory, and the threads, may differ from one run to the next.
    Map<String, String> identity = new LinkedHashMap<>();
    identity.put("the model", model.program().type().getName());
    identity.put(Storage.CODE, CodeDigest.of(model, List.of(root, request.get(Setting.OUT))));
    identity.put("--reduction", request.get(Setting.REDUCTIONS).words());
    identity.put("--fingerprint-bits", String.valueOf(request.get(Setting.FINGERPRINT_BITS)));
    identity.put("--keep-going", request.get(Setting.KEEP_GOING) ? "on" : "off");
    identity.put(
        "--max-depth",
        request.has(Setting.MAX_DEPTH) ? request.get(Setting.MAX_DEPTH).toString() : "unset");
    return Storage.lasting(
        isOutdated ? beside(root) : root,
        request.get(Setting.MAX_MEMORY),
        identity,
        request.get(Setting.CHECKPOINT_EVERY));
  }
}
