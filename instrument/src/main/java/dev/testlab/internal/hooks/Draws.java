package dev.testlab.internal.hooks;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.Heap;
import dev.testlab.internal.heap.JdkAccess;
import dev.testlab.internal.heap.RandomIds;
import java.lang.reflect.Field;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/**
 * Unseeded random numbers. A generator that was made without a seed gets {@link #noSeed}, and keeps
 * it, since its draws go to the scope instead. So it is still the JDK's own object.
 */
public final class Draws {
  private static final long NO_SEED = 0x7E57_1AB5_EED1_E55L;
  private static final Unseeded UNSEEDED = new Unseeded();

  /** Opened on first need. */
  private static final class Seeds {
    static final Field OF_RANDOM = JdkAccess.field(Random.class, "seed");
    static final Field OF_SPLITTABLE = JdkAccess.field(SplittableRandom.class, "seed");
    static final long SCRAMBLED = of(new Random(NO_SEED));

    static long of(Random random) {
      return JdkAccess.get(OF_RANDOM, random) instanceof AtomicLong seed ? seed.get() : 0;
    }
  }

  private Draws() {}

  public static long noSeed() {
    return Scopes.varying() == null ? ThreadLocalRandom.current().nextLong() : NO_SEED;
  }

  private static boolean isUnseeded(Object generator) {
    if (generator instanceof ThreadLocalRandom || generator instanceof SecureRandom) {
      return Heap.isJdk(generator.getClass());
    } else if (generator instanceof Random random) {
      return Seeds.of(random) == Seeds.SCRAMBLED && !overridesDraws(random.getClass());
    }
    return generator instanceof SplittableRandom
        && Long.valueOf(NO_SEED).equals(JdkAccess.get(Seeds.OF_SPLITTABLE, generator));
  }

  /** A test's stub extends Random too, and must give its own numbers. */
  private static boolean overridesDraws(Class<?> type) {
    return !Heap.isJdk(type)
        && (Arrays.stream(type.getDeclaredMethods())
                .anyMatch(method -> method.getName().startsWith("next"))
            || overridesDraws(type.getSuperclass()));
  }

  /** Returns what takes the draws of {@code generator}. */
  public static RandomGenerator source(RandomGenerator generator) {
    return Scopes.current() != null && isUnseeded(generator) ? UNSEEDED : generator;
  }

  /** Likewise, for the JDK's methods that take a generator. */
  public static Random source(Random generator) {
    return Scopes.current() != null && isUnseeded(generator) ? new UnseededRandom() : generator;
  }

  public static Random unseeded() {
    return source(new Random(noSeed()));
  }

  public static SplittableRandom split(SplittableRandom generator) {
    return isUnseeded(generator) ? new SplittableRandom(NO_SEED) : generator.split();
  }

  public static RandomGenerator getDefault() {
    return new Random(noSeed());
  }

  public static RandomGenerator of(String algorithm) {
    RandomGeneratorFactory.of(algorithm);
    return getDefault();
  }

  public static RandomGenerator create(RandomGeneratorFactory<?> factory) {
    return getDefault();
  }

  public static byte[] generateSeed(SecureRandom generator, int length) {
    byte[] seed = new byte[length];
    source(generator).nextBytes(seed);
    return seed;
  }

  public static double random() {
    return source(ThreadLocalRandom.current()).nextDouble();
  }

  public static UUID randomUUID() {
    Scope scope = Scopes.varying();
    if (scope == null) {
      return UUID.randomUUID();
    }
    return RandomIds.of(scope.fresh(false));
  }

  private static Scope scope() {
    return requireNonNull(Scopes.varying());
  }

  /** The interface builds its streams and its other bounds on these. */
  private static final class Unseeded implements RandomGenerator {
    /** A normal draw is this many deviations out once in 500 million times. */
    private static final int MAX_DEVIATIONS = 6;

    private static final int MAX_EXPONENTIAL = 20;

    @Override
    public long nextLong() {
      return scope().fresh(true);
    }

    @Override
    public long nextLong(long bound) {
      return nextLong(0, bound);
    }

    @Override
    public long nextLong(long origin, long bound) {
      if (origin >= bound) {
        throw new IllegalArgumentException(
            origin == 0 ? "bound must be positive" : "bound must be greater than origin");
      }
      return scope().draw(origin, bound - 1);
    }

    @Override
    public int nextInt(int bound) {
      return (int) nextLong(0, bound);
    }

    @Override
    public int nextInt(int origin, int bound) {
      return (int) nextLong(origin, bound);
    }

    @Override
    public boolean nextBoolean() {
      return nextLong(0, 2) == 1;
    }

    @Override
    public double nextDouble() {
      return scope().drawFraction();
    }

    @Override
    public float nextFloat() {
      return Math.min((float) nextDouble(), Math.nextDown(1f));
    }

    @Override
    public double nextGaussian() {
      return MAX_DEVIATIONS * (2 * nextDouble() - 1);
    }

    @Override
    public double nextGaussian(double mean, double deviation) {
      return mean + deviation * nextGaussian();
    }

    @Override
    public double nextExponential() {
      return MAX_EXPONENTIAL * nextDouble();
    }

    @Override
    public void nextBytes(byte[] bytes) {
      new Random(scope().fresh(bytes.length <= 2)).nextBytes(bytes);
    }
  }

  private static final class UnseededRandom extends Random {
    private static final long serialVersionUID = 1L;

    @Override
    protected int next(int bits) {
      return (int) (UNSEEDED.nextLong() >>> (Long.SIZE - bits));
    }

    @Override
    public int nextInt(int bound) {
      return UNSEEDED.nextInt(bound);
    }

    @Override
    public double nextDouble() {
      return UNSEEDED.nextDouble();
    }

    @Override
    public void nextBytes(byte[] bytes) {
      UNSEEDED.nextBytes(bytes);
    }
  }
}
