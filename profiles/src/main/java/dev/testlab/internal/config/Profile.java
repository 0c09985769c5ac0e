package dev.testlab.internal.config;

import dev.testlab.internal.reports.Category;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of run checks, and what fails it.
 *
 * @param replays whether it replays the regression folder
 * @param seed of each seeded search's first run; without one, every run of the profile takes new
 *     seeds
 * @param checkpoints the folder in which each exhaustive search keeps its own
 */
public record Profile(
    String name,
    List<Job> jobs,
    boolean replays,
    OptionalLong seed,
    Budgets budgets,
    boolean failsIfIncomplete,
    Set<Category> blocking,
    @Nullable Path checkpoints) {}
