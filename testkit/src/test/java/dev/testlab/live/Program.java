package dev.testlab.live;

import java.util.Set;

/**
 * A generated model, as Java source.
 *
 * <p>Each property takes a parameter of its own name, which lists the views that it allows.
 *
 * @param template the source, with the marks of {@link Grammar} around tables that have any order
 * @param features the features of its shape, and the alternatives of the grammar that it uses
 */
record Program(long seed, Kind kind, String template, Set<String> features) {
  static String className(long seed) {
    return "Program" + Long.toUnsignedString(seed);
  }

  String className() {
    return className(seed);
  }

  /** Returns the source that Testlab checks, which is plain Java. */
  String source() {
    return template.replace("[[", "").replace("]]", "");
  }

  String oracleClassName() {
    return template.contains("[[") ? className() + "Live" : className();
  }

  /** Returns the source that the oracle runs, which asks it wherever a JVM may give any order. */
  String oracleSource() {
    return template
        .replace(className(), oracleClassName())
        .replace("[[", AnyOrder.class.getName() + ".of(")
        .replace("]]", ")");
  }
}
