package dev.testlab.internal.symmetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.testlab.internal.hashing.Interned;
import org.junit.jupiter.api.Test;

class ImagesTest {
  private static final class Item extends Interned<Item> {
    Item(long hash) {
      super(hash);
    }

    @Override
    protected boolean hasContentOf(Item other) {
      return hash == other.hash;
    }
  }

  @Test
  void keepsTheFirstImageOfEachKeyAsItGrows() {
    Images images = new Images();
    Item[] items = new Item[1_000];
    for (int i = 0; i < items.length; i++) {
      items[i] = new Item(i);
      assertThat(images.get((long) i << 30)).isNull();
      images.putIfAbsent((long) i << 30, items[i]);
    }
    for (int i = 0; i < items.length; i++) {
      images.putIfAbsent((long) i << 30, new Item(-1));
      assertThat(images.get((long) i << 30)).isSameAs(items[i]);
    }
    assertThat(new Images().get(0)).isNull();
  }
}
