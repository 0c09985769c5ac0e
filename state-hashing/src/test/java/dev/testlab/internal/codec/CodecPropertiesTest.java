package dev.testlab.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class CodecPropertiesTest {
  private static Codec newCodec() {
    return new Codec(new Shapes(List.of(), List.of(), type -> {}));
  }

  @Property(seed = "1")
  void decodingGivesTheSameContentAndBytes(
      @ForAll("graphs") Blueprint graph, @ForAll long history) {
    Codec codec = newCodec();
    byte[] bytes = codec.encode(graph.build(new Random(history)));
    Object copy = codec.decode(bytes, null);
    assertThat(Blueprint.of(copy)).isEqualTo(graph);
    assertThat(codec.encode(copy)).isEqualTo(bytes);
  }

  @Property(seed = "2")
  void equalContentGivesEqualBytesInAnyCodec(
      @ForAll("graphs") Blueprint graph, @ForAll long history) {
    Object one = graph.build(new Random(history));
    Object other = graph.build(new Random(history + 1));
    assertThat(newCodec().encode(one)).isEqualTo(newCodec().encode(other));
    assertThat(newCodec().describe(one)).isEqualTo(newCodec().describe(other));
  }

  @Property(seed = "3", tries = 200)
  void differentContentNeverGivesEqualBytes(@ForAll("crowds") Set<Blueprint> graphs) {
    Codec codec = newCodec();
    assertThat(
            graphs.stream()
                .map(graph -> ByteBuffer.wrap(codec.encode(graph.build(new Random(0)))))
                .toList())
        .doesNotHaveDuplicates();
  }

  @Property(seed = "4")
  void theSharingOfMutableObjectsSurvivesAndCounts(
      @ForAll("sharings") List<Integer> one, @ForAll("sharings") List<Integer> other) {
    Codec codec = newCodec();
    byte[] bytes = codec.encode(shared(one));
    assertThat(pattern((List<?>) codec.decode(bytes, null))).isEqualTo(pattern(shared(one)));
    assertThat(Arrays.equals(bytes, codec.encode(shared(other))))
        .isEqualTo(pattern(shared(one)).equals(pattern(shared(other))));
  }

  private static List<Object> shared(List<Integer> picks) {
    List<Object> pool = List.of(new AtomicInteger(), new AtomicInteger(), new AtomicInteger());
    return picks.stream().map(pool::get).toList();
  }

  private static List<Integer> pattern(List<?> objects) {
    return objects.stream().map(objects::indexOf).toList();
  }

  @Provide
  Arbitrary<List<Integer>> sharings() {
    return Arbitraries.integers().between(0, 2).list().ofSize(4);
  }

  /** Many small graphs over few leaves, so that near misses are common. */
  @Provide
  Arbitrary<Set<Blueprint>> crowds() {
    return graphs(2, lookalikes()).list().ofSize(200).map(HashSet::new);
  }

  @Provide
  Arbitrary<Blueprint> graphs() {
    return graphs(
        3,
        Arbitraries.oneOf(
            List.of(
                lookalikes(),
                Arbitraries.longs(),
                Arbitraries.integers(),
                Arbitraries.doubles(),
                Arbitraries.bigDecimals(),
                Arbitraries.strings().all().ofMaxLength(5))));
  }

  private static Arbitrary<Object> lookalikes() {
    return Arbitraries.<Object>of(
            0,
            1,
            1L,
            (short) 1,
            (byte) 1,
            '1',
            "1",
            "",
            "\ud800",
            "\udc00",
            "?",
            0.0,
            -0.0,
            1f,
            true,
            new BigDecimal("1.0"),
            new BigDecimal("1.00"),
            Blueprint.Colour.RED,
            "RED")
        .injectNull(0.05);
  }

  private static Arbitrary<Blueprint> graphs(int depth, Arbitrary<?> values) {
    Arbitrary<Blueprint> leaves = values.map(Blueprint.Leaf::new);
    if (depth == 0) {
      return leaves;
    }
    Arbitrary<Blueprint> parts = graphs(depth - 1, values);
    return Arbitraries.oneOf(
            List.of(
                leaves,
                Combinators.combine(
                        Arbitraries.integers().between(0, Blueprint.Ordered.KINDS - 1),
                        parts.list().ofMaxSize(3))
                    .as(Blueprint.Ordered::new),
                Combinators.combine(Arbitraries.of(true, false), parts, parts)
                    .as(Blueprint.Two::new),
                parts.set().ofMaxSize(3).map(Blueprint.Unordered::new),
                Arbitraries.maps(parts, parts).ofMaxSize(3).map(Blueprint.Keyed::new)))
        .map(graph -> (Blueprint) graph);
  }
}
