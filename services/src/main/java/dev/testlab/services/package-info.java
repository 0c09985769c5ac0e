/**
 * Checks blocking services as they are, on a real database. Start at {@link
 * dev.testlab.services.Services}.
 */
@NullMarked
package dev.testlab.services;

import org.jspecify.annotations.NullMarked;
