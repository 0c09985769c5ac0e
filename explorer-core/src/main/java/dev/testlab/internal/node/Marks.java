package dev.testlab.internal.node;

import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Disk;
import dev.testlab.Durable;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.internal.codec.UnsupportedValueException;
import dev.testlab.internal.model.InputException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Refuses {@code @Durable} and {@code @Constant} where they would be ignored. */
public final class Marks {
  private Marks() {}

  /** {@code isValue} tells a node that is copied whole, and not field by field. */
  static void inspectNode(Class<?> type, boolean isValue) {

    for (Field field : marked(type)) {
      String name = "the field " + type.getSimpleName() + "." + field.getName();
      if (Modifier.isStatic(field.getModifiers())) {
        throw new InputException(
            name + " is static; only a node's instance fields can be @Durable or @Constant");
      } else if (isValue) {
        throw new InputException(
            name
                + " belongs to a record, which cannot be filled field by field; make the node a"
                + " class");
      } else if (field.isAnnotationPresent(Durable.class)
          && field.isAnnotationPresent(Constant.class)) {
        throw new InputException(
            name
                + " is both @Durable and @Constant; a constant outlives a restart anyway, so keep"
                + " one");
      }
    }
  }

  static void inspectOpaque(Class<?> type) {

    for (Field field : marked(type)) {
      if (field.isAnnotationPresent(Durable.class)) {
        throw new InputException(
            "the field "
                + type.getSimpleName()
                + "."
                + field.getName()
                + " is @Durable, but the fields of an opaque node are never copied; keep it on"
                + " context.disk()");
      }
    }
  }

  /** Checks a class that is met inside a node, a message or a view. */
  static void inspectPart(Class<?> type) {
    if (Context.class.isAssignableFrom(type)
        || Disk.class.isAssignableFrom(type)
        || Setup.class.isAssignableFrom(type)
        || View.class.isAssignableFrom(type)) {
      throw new UnsupportedValueException(
          "a Context, Disk, Setup or NodeRef, which is valid only in the call that it is passed to;"
              + " keep an Address instead");
    }

    List<Field> marked = marked(type);
    if (!marked.isEmpty()) {
      throw new UnsupportedValueException(
          "a "
              + type.getSimpleName()
              + " whose field "
              + marked.get(0).getName()
              + " is marked @Durable or @Constant. Those marks work only on a node's own fields;"
              + " put the mark on the node's field that holds this object");
    }
  }

  private static List<Field> marked(Class<?> type) {
    List<Field> marked = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.isAnnotationPresent(Durable.class) || field.isAnnotationPresent(Constant.class)) {
          marked.add(field);
        }
      }
    }
    return marked;
  }
}
