package dev.testlab.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.live.ProgramGenerator.Traffic;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A differential test only finds what its programs hold, so no feature may quietly become rare. */
class ProgramGeneratorTest {
  private static final List<Program> PROGRAMS =
      LongStream.range(0, 4_000).mapToObj(ProgramGenerator::generate).toList();

  private static long programsWith(String feature) {
    return PROGRAMS.stream().filter(program -> program.features().contains(feature)).count();
  }

  @Test
  void eachShapeAndSortOfTrafficIsInOneProgramOfTwenty() {
    assertThat(Stream.<Enum<?>>concat(Stream.of(Shape.values()), Stream.of(Traffic.values())))
        .allSatisfy(
            feature -> assertThat(programsWith(feature.name())).isGreaterThanOrEqualTo(200));
  }

  @Test
  void eachTopicIsReadInOneProgramOfAHundred() {
    assertThat(Stream.of(Kind.values()).flatMap(kind -> kind.topics().stream()).distinct())
        .allSatisfy(
            topic ->
                assertThat(
                        PROGRAMS.stream()
                            .filter(
                                program ->
                                    program.features().stream()
                                        .anyMatch(name -> name.startsWith(topic + ".read")))
                            .count())
                    .isGreaterThanOrEqualTo(40));
  }

  @Test
  void eachAlternativeOfTheGrammarIsInOneProgramOfAThousand() {
    assertThat(Grammar.alternatives())
        .allSatisfy(alternative -> assertThat(programsWith(alternative)).isGreaterThanOrEqualTo(4));
  }

  @Test
  void aSeedAlwaysGivesTheSameProgram() {
    for (Program program : PROGRAMS.subList(0, 50)) {
      assertThat(ProgramGenerator.generate(program.seed())).isEqualTo(program);
    }
  }
}
