package dev.testlab.internal.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.explain.Phrase;
import dev.testlab.internal.search.Note;
import dev.testlab.internal.search.Statement;
import dev.testlab.internal.trace.Reason;
import java.util.List;
import java.util.ResourceBundle;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordingTest {
  @ParameterizedTest
  @ValueSource(classes = {Note.class, Reason.class, Phrase.class})
  void eachKindHasWordsAndNoWordsAreLeftOver(Class<? extends Enum<?>> kinds) {
    assertThat(
            ResourceBundle.getBundle(Wording.class.getPackageName() + "." + kinds.getSimpleName())
                .keySet())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(kinds.getEnumConstants()).map(Enum::name).toList());
  }

  @Test
  void aFactStaysText() {
    assertThat(Wording.of(Reason.HANDLER_THREW.of("{}", "$1 %s"))).isEqualTo("node {} threw $1 %s");
  }

  @Test
  void aNoteOutlivesACheckpoint() {
    for (Statement why :
        List.of(Note.DEPTH_IS_BOUNDED.of(), Note.INTERRUPTED_BROADCAST.of("a\0b"))) {
      Statement note = Note.LEFT_OUT.of("dpor", why);
      assertThat(Note.restore(Note.store(note))).isEqualTo(note);
    }
    assertThat(Wording.of(Note.restore(Note.store(Note.restore("as version 1 put it")))))
        .isEqualTo("as version 1 put it");
  }
}
