/**
 * Starts a Spring Boot application as an app. These classes are loaded with the application's own
 * Spring.
 */
@NullMarked
package dev.testlab.services.spring;

import org.jspecify.annotations.NullMarked;
