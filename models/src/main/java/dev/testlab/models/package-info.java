/**
 * The bundled protocols, written against the public API as a user would. They are run by name;
 * their classes are no API.
 */
@NullMarked
package dev.testlab.models;

import org.jspecify.annotations.NullMarked;
