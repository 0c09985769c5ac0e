package dev.testlab.internal.model;

import java.util.List;

/** Nodes, by index, that share a budget of restarts. */
public record RestartGroup(int budget, List<Integer> nodes, boolean insideHandlers) {}
