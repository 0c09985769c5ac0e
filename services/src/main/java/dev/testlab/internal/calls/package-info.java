/**
 * Internal: runs the calls of an app on real threads, and caches each as a function from replies to
 * requests.
 */
@NullMarked
package dev.testlab.internal.calls;

import org.jspecify.annotations.NullMarked;
