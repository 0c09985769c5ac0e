/**
 * Internal: searches on Apache Spark. Ids are local to a process, so only content and fingerprints
 * cross between processes.
 */
@NullMarked
package dev.testlab.internal.spark;

import org.jspecify.annotations.NullMarked;
