package dev.testlab.live;

import java.util.Random;

/** What a program may have, whatever its {@link Kind}. */
enum Shape {
  THIRD_NODE(35),
  FIFO(25),
  RESTART(25),
  OPAQUE(15),
  CHOOSE(25),
  AT_END(30),
  TWO_NODE_PROPERTY(30),
  /** A node keeps all that it has seen. Otherwise it keeps one step's worth, so states merge. */
  HISTORY(25);

  private final int percent;

  Shape(int percent) {
    this.percent = percent;
  }

  boolean isDrawn(Random random) {
    return random.nextInt(100) < percent;
  }
}
