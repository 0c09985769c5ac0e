package dev.testlab.internal.spark;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Turns parcels into parcels, a few at a time, so that no task holds its whole partition. */
interface Stage {
  List<Parcel> take(Parcel parcel);

  /** Returns the last parcels, and reports. */
  List<Parcel> finish();

  default Iterator<Parcel> pipe(Iterator<Parcel> in) {
    return new Iterator<>() {
      private Iterator<Parcel> ready = Collections.emptyIterator();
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
      public Parcel next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return ready.next();
      }
    };
  }
}
