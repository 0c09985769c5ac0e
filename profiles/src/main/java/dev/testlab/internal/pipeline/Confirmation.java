package dev.testlab.internal.pipeline;

import dev.testlab.internal.json.Json;
import dev.testlab.internal.json.Mapping;
import dev.testlab.internal.reports.Category;
import java.util.Map;

/**
 * What a fresh JVM says of a trace.
 *
 * @param category {@code PRODUCT} only if every step went as recorded and the invariant failed
 */
record Confirmation(Category category, String detail) {
  String write() {
    return Json.write(Map.of("category", category.name(), "detail", detail));
  }

  static Confirmation read(byte[] bytes) {
    Mapping root = new Mapping(Json.read(bytes), "the answer");
    return new Confirmation(Category.valueOf(root.text("category")), root.text("detail"));
  }
}
