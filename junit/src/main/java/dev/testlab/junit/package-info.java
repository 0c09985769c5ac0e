/** Testlab in JUnit 5: promoted traces as tests, and assertions on a model. */
@NullMarked
package dev.testlab.junit;

import org.jspecify.annotations.NullMarked;
