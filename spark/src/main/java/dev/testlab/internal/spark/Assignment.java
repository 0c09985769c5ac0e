package dev.testlab.internal.spark;

import java.io.Serializable;

/**
 * What the tasks that expand one level are told.
 *
 * @param depth of the states to expand
 * @param unsampledBits see {@link Statistics#unsampledBits}
 * @param isLast whether the successors lie beyond the bound of depth, so that they are counted and
 *     not checked
 */
record Assignment(int partitions, int depth, long unsampledBits, boolean isLast)
    implements Serializable {}
