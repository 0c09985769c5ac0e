/**
 * Internal: the command line. Its flags, exit codes and JSON fields are public; its classes are
 * not.
 */
@NullMarked
package dev.testlab.cli;

import org.jspecify.annotations.NullMarked;
