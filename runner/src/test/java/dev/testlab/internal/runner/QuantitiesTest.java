package dev.testlab.internal.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource({
    "90s, 90000",
    "90, 90000",
    "4 Minutes, 240000",
    "1h30m, 5400000",
    "1.5s, 1500",
    "250ms, 250"
  })
  void readsDurations(String text, long millis) {
    assertThat(Quantities.duration(text)).hasMillis(millis);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "soon", "-1s", "1h30", "1,5s", "4 fortnights", "1 2s"})
  void refusesWhatItWouldHaveToGuess(String text) {
    assertThatThrownBy(() -> Quantities.duration(text)).hasMessageContaining("is not a duration");
  }

  @Test
  void readsSizes() {
    assertThat(Stream.of("512m", "4 GB", "1.5k").map(Quantities::bytes))
        .containsExactly(512L << 20, 4L << 30, 1536L);
  }
}
