/**
 * Internal: the JDBC objects that an app gets. They turn its calls into requests, and replies into
 * rows.
 */
@NullMarked
package dev.testlab.internal.jdbc;

import org.jspecify.annotations.NullMarked;
