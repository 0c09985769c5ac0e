package dev.testlab.internal.runner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.testlab.internal.load.ClassTrees;
import dev.testlab.internal.load.RewritingLoader;
import dev.testlab.internal.model.Throwables;
import dev.testlab.internal.search.Counterexample;
import dev.testlab.internal.space.Semantics;
import dev.testlab.internal.table.Move;
import dev.testlab.internal.table.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Says where a run throws, in words that outlast most edits: no line and no message, but for each
 * of the user's frames its method, what that calls, and which of its calls of that name it is. So
 * two {@code orElseThrow()} in one method differ, and one {@code throw} with an id in its message
 * does not.
 *
 * <p>Signatures are made of these words, and users store signatures: do not change them.
 */
final class ThrowPlaces {
  private static final int MAX_FRAMES = 4;

  private final RewritingLoader loader;

  private ThrowPlaces(RewritingLoader loader) {
    this.loader = loader;
  }

  /** Returns nothing for a run that does not throw. */
  static String of(Counterexample run, Semantics semantics) {
    Move last = run.last();
    if (last.thrown == null) {
      return "";
    }
    Route route = semantics.steps.throwSites(last).getOrDefault(run.throwSite(), last.route);
    Throwable thrown =
        requireNonNull(semantics.handlers.run(last.from, last.event, route.chooser()).thrown());
    ThrowPlaces places = new ThrowPlaces(requireNonNull(semantics.definition.jvm().loader()));
    return Throwables.chainOf(thrown).stream().map(places::of).collect(joining("\n"));
  }

  private String of(Throwable thrown) {
    StackTraceElement[] frames = thrown.getStackTrace();
    List<String> calls = new ArrayList<>();
    for (int i = 0; i < frames.length && calls.size() < MAX_FRAMES; i++) {
      if (loader.isOwn(frames[i].getClassName())) {
        // The innermost frame is that of the new exception's constructor call, or of a failed
        // instruction.
        String callee = i == 0 ? thrown.getClass().getName() : frames[i - 1].getMethodName();
        calls.add(call(frames[i], callee, i == 0 ? wordsOf(thrown) : ""));
      }
    }
    return thrown.getClass().getName() + (calls.isEmpty() ? wordsOf(thrown) : calls);
  }

  private static String wordsOf(Throwable thrown) {
    return " " + withoutNumbers(String.valueOf(thrown.getMessage()));
  }

  /** Compilers number lambdas and anonymous classes by their place in the file. */
  private static String withoutNumbers(String text) {
    return text.replaceAll("-?\\d+", "");
  }

  /**
   * {@code otherwise} stands for the call if the line makes none, as when it reads a field of null.
   */
  private String call(StackTraceElement frame, String callee, String otherwise) {
    int place = linesThatCall(frame, callee).indexOf(frame.getLineNumber());
    return withoutNumbers(
            frame.getClassName().replaceAll(".*\\.", "") + "." + frame.getMethodName())
        + (place < 0 ? otherwise : " " + withoutNumbers(callee) + " " + place);
  }

  /** A constructor goes by the name of its class. */
  private List<Integer> linesThatCall(StackTraceElement frame, String callee) {
    SortedSet<Integer> lines = new TreeSet<>();
    for (MethodNode method : ClassTrees.of(frame.getClassName(), loader).orElseThrow().methods) {
      int line = 0;
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof LineNumberNode number) {
          line = number.line;
        } else if (instruction instanceof MethodInsnNode call
            && method.name.equals(frame.getMethodName())
            && (call.name.equals(callee)
                || (call.name.equals("<init>") && call.owner.replace('/', '.').equals(callee)))) {
          lines.add(line);
        }
      }
    }
    return List.copyOf(lines);
  }
}
