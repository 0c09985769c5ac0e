package dev.testlab.internal.codec;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys, values or entries of a map. The map is copied and asked for the view again, so the two
 * stay linked, whichever class the copy of the map has.
 */
final class MapViewShape extends Shape {
  private enum Kind {
    KEYS,
    VALUES,
    ENTRIES;

    Collection<?> of(Map<?, ?> map) {
      return switch (this) {
        case KEYS -> map.keySet();
        case VALUES -> map.values();
        case ENTRIES -> map.entrySet();
      };
    }
  }

  /** What the JDK's views call their map. */
  private static final List<String> MAP_FIELDS = List.of("this$0", "m", "map");

  private final Kind kind;

  private MapViewShape(Kind kind) {
    super(kind.name().toLowerCase(Locale.ROOT) + " of a map", Sharing.VALUE, kind == Kind.VALUES);
    this.kind = kind;
  }

  /** Returns null unless {@code value} is such a view. */
  static @Nullable Shape of(Object value) {
    Map<?, ?> map = mapOf(value);
    for (Kind kind : Kind.values()) {
      if (map != null && kind.of(map).getClass() == value.getClass()) {
        return new ViewShape(new MapViewShape(kind));
      }
    }
    return null;
  }

  private static @Nullable Map<?, ?> mapOf(Object view) {
    for (String name : MAP_FIELDS) {
      if (Internals.has(view, name) && Internals.get(view, name) instanceof Map<?, ?> map) {
        return map;
      }
    }
    return null;
  }

  @Override
  void write(Object value, Encoder out) {
    Map<?, ?> map = requireNonNull(mapOf(value));
    if (kind.of(map).getClass() != value.getClass() || Internals.isSet(value, "reversed")) {
      throw Refusals.view(value.getClass());
    }
    out.part(map, ".(the map behind this view)");
  }

  @Override
  Object read(Decoder in, int slot) {
    return kind.of((Map<?, ?>) requireNonNull(in.value()));
  }

  @Override
  Value describe(Object value, Describer describer) {
    return ViewShape.describeContent(value, describer);
  }
}
