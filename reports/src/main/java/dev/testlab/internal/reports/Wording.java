package dev.testlab.internal.reports;

import dev.testlab.internal.search.Statement;
import java.util.List;
import java.util.Locale;
import java.util.ResourceBundle;

/**
 * Puts what the engine has found into words, from the file that is named after the enum of its
 * kind.
 */
public final class Wording {
  private Wording() {}

  public static List<String> of(List<Statement> statements) {
    return statements.stream().map(Wording::of).toList();
  }

  public static String of(Statement statement) {
    String file =
        Wording.class.getPackageName() + "." + statement.kind().getDeclaringClass().getSimpleName();
    String[] pieces =
        ResourceBundle.getBundle(file, Locale.ROOT)
            .getString(statement.kind().name())
            .split("\\{}", -1);
    StringBuilder text = new StringBuilder(pieces[0]);
    for (int gap = 1; gap < pieces.length; gap++) {
      Object fact = statement.facts().get(gap - 1);
      text.append(
              fact instanceof Statement inner
                  ? of(inner)
                  : fact instanceof Long count ? Text.number(count) : fact)
          .append(pieces[gap]);
    }
    return text.toString();
  }
}
