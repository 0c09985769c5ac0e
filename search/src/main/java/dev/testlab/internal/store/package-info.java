/** What a search keeps on disk: sorted runs of fingerprints, queues of states, and checkpoints. */
@NullMarked
package dev.testlab.internal.store;

import org.jspecify.annotations.NullMarked;
