package dev.testlab.internal.pipeline;

import dev.testlab.internal.config.Config;
import dev.testlab.internal.config.Profile;
import dev.testlab.internal.files.FileErrors;
import dev.testlab.internal.reports.Case;
import dev.testlab.internal.reports.Category;
import dev.testlab.internal.reports.Check;
import dev.testlab.internal.reports.Evidence;
import dev.testlab.internal.reports.KnownFailure;
import dev.testlab.internal.reports.Scenario;
import dev.testlab.internal.runner.Commands;
import dev.testlab.internal.runner.LoadedModel;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The failures of one run, one for each signature. It gives each its owner, and files it as soon as
 * it is known.
 */
final class Casebook {
  private final Config config;
  private final Profile profile;
  private final LocalDate today;
  private final Artifacts artifacts;
  private final Map<String, KnownFailure> known = new LinkedHashMap<>();
  private final Map<String, Case> cases = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();

  Casebook(Config config, Profile profile, LocalDate today, Artifacts artifacts) {
    this.config = config;
    this.profile = profile;
    this.today = today;
    this.artifacts = artifacts;
    config.readKnownFailures().forEach(entry -> known.put(entry.signature(), entry));
  }

  boolean has(String signature) {
    return cases.containsKey(signature);
  }

  boolean isKnown(String signature) {
    return known.containsKey(signature);
  }

  boolean blocksOn(String model, String invariant) {
    return cases.values().stream()
        .anyMatch(
            failure ->
                failure.blocks()
                    && failure.evidence().hasSignature()
                    && failure.evidence().scenario().model().equals(model)
                    && invariant.equals(failure.evidence().invariant()));
  }

  void note(String note) {
    notes.add(note);
  }

  void add(Evidence evidence) {
    add(evidence, null);
  }

  /** {@code model} is that of the evidence's traces. */
  void add(Evidence evidence, @Nullable LoadedModel model) {
    Case earlier = cases.get(evidence.key());
    if (earlier != null) {
      cases.put(evidence.key(), earlier.seenAgain());
      return;
    }
    Case failure = classify(evidence);
    cases.put(evidence.key(), failure);
    try {
      cases.put(evidence.key(), artifacts.file(failure, model, notes::add));
    } catch (IOException e) {
      cannotWrite(e);
    }
  }

  void cannotWrite(IOException e) {
    Evidence evidence =
        Triage.of(
            new Scenario(profile.name(), Map.of(), "none"),
            Category.ENVIRONMENT,
            null,
            "disk",
            "cannot write to "
                + artifacts.folder
                + ": "
                + FileErrors.reason(e)
                + "; choose another folder with --out",
            Commands.line(
                List.of(),
                List.of("run", "--config", config.file.toString(), "--profile", profile.name())));
    cases.putIfAbsent(evidence.key(), classify(evidence));
  }

  private Case classify(Evidence evidence) {
    KnownFailure entry =
        evidence.isUnconfirmed() || !evidence.hasSignature() ? null : known.get(evidence.key());
    Category category =
        entry != null && !today.isAfter(entry.expires()) ? Category.KNOWN : evidence.category();
    String owner =
        entry != null
            ? entry.owner()
            : config.ownerOf(evidence.scenario().model(), evidence.invariant());
    return new Case(
        evidence,
        1,
        category,
        owner,
        entry,
        profile.blocking().contains(category) || evidence.isUnconfirmed(),
        null,
        null,
        evidence.rerun());
  }

  /** Those that block come first. */
  List<Case> cases() {
    return cases.values().stream()
        .sorted(
            Comparator.comparing((Case failure) -> !failure.blocks()).thenComparing(Case::category))
        .toList();
  }

  /**
   * Also points out the known failures that did not occur, unless only another profile has their
   * model.
   */
  List<String> notes(List<Check> checks) {
    List<String> all = new ArrayList<>(notes);
    for (String signature : known.keySet()) {
      boolean wasSought =
          checks.stream()
              .anyMatch(
                  check ->
                      !check.scenario().strategy().equals(Scenario.REPLAY)
                          && Signatures.isOf(signature, check.scenario().model()));
      boolean isElsewhere =
          config.profiles().stream()
              .flatMap(other -> other.jobs().stream())
              .anyMatch(job -> Signatures.isOf(signature, job.model()));
      boolean wasCutShort =
          checks.stream()
              .anyMatch(
                  check ->
                      !check.isComplete() && Signatures.isOf(signature, check.scenario().model()));
      if (!has(signature) && !wasCutShort && (wasSought || !isElsewhere)) {
        all.add(
            "the known failure "
                + signature
                + " did not occur; if it is fixed, take it out of "
                + config.knownFailures);
      }
    }
    return all;
  }
}
