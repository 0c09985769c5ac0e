package dev.testlab.internal.spark;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Turns batches into batches, a few at a time, so that no task holds its whole partition. */
interface Stage {
  List<StateBatch> take(StateBatch batch);

  /** Returns the last batches, and reports. */
  List<StateBatch> finish();

  default Iterator<StateBatch> pipe(Iterator<StateBatch> in) {
    return new Iterator<>() {
      private Iterator<StateBatch> ready = Collections.emptyIterator();
      private boolean isFinished;

      @Override
      public boolean hasNext() {
        while (!ready.hasNext() && !isFinished) {
          isFinished = !in.hasNext();
          ready = (isFinished ? finish() : take(in.next())).iterator();
        }
        return ready.hasNext();
      }

      @Override
      public StateBatch next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return ready.next();
      }
    };
  }
}
