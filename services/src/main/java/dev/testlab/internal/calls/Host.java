package dev.testlab.internal.calls;

import dev.testlab.internal.codec.Codec;
import dev.testlab.internal.jdbc.Catalog;
import dev.testlab.internal.jvm.Jvm;
import dev.testlab.internal.table.Watch;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** What the running copies of one app need of the model around them. */
public interface Host {
  String name();

  Jvm jvm();

  /** Only one thread runs at a time, so all use the same. */
  Codec codec();

  Watch watch();

  /** Runs the app's factory. */
  Object build(Links links);

  /** Runs one of the model's calls, or returns nothing if it has none of that name. */
  Optional<Callable<@Nullable Object>> call(String name, Object app);

  /** Returns the functions of its calls, whose captured objects its calls share. */
  List<Object> functions();

  Catalog catalog(int database);

  Exception timeout(int dependency);

  /** Runs a request of a factory that has been recorded without it, against the first state. */
  Reply unrecorded(Request request);

  /** Another app is in the way of {@code monitor}, since all apps have the same classes. */
  void vacate(Object monitor);
}
