package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.Collapsed.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks any tool's collapsed stacks against the true stacks that the workloads' comments state.
 */
public final class Truths {
  /** How the tools say that a walk failed or was cut, or that a method has no name. */
  private static final String MARKER =
      "\\[(incomplete:"
          + " .*|guessed)]|\\[?(break_\\w+|(unknown|not_walkable)_\\w+|stale_jmethodID|jvmtiError.*)]?";

  private static final Set<String> CHAIN_EDGES =
      Set.of(
          "main runFor",
          "runFor a",
          "a b",
          "a c",
          "b d",
          "b lambda$static$0",
          "lambda$static$0 e",
          "c e",
          "c f",
          "d g",
          "d fail",
          "e f",
          "e g",
          "f h",
          "f fail",
          "g h",
          "g a");

  private static final Pattern CHURNED = Pattern.compile("(Red|Green|Blue)_(\\d+)\\..*");
  private static final int LEVELS = 20;

  private Truths() {}

  public static boolean isMarked(Stack stack) {
    return stack.hasMatch(MARKER);
  }

  public static boolean isImpossibleChain(Stack stack) {
    List<String> methods =
        stack.frames().stream()
            .filter(f -> f.startsWith("Chain."))
            .map(f -> f.substring("Chain.".length()))
            .toList();
    for (int i = 1; i < methods.size(); i++) {
      String edge = methods.get(i - 1) + " " + methods.get(i);
      if (!CHAIN_EDGES.contains(edge) && !edge.matches("[a-h] step")) {
        return true;
      }
    }
    return methods.isEmpty() || !methods.getFirst().equals("main");
  }

  /** Whether a churned class ran, or something that the tool could not name. */
  static boolean isInChurnedClass(Stack stack) {
    return !stack.has("Churn.define") && (isMarked(stack) || !churned(stack).isEmpty());
  }

  static boolean isRightChurn(Stack stack) {
    return !isMarked(stack) && !isWrongChurn(stack);
  }

  static boolean isWrongChurn(Stack stack) {
    List<String> frames = churned(stack);
    Matcher first = CHURNED.matcher(frames.isEmpty() ? "" : frames.getFirst());
    if (isMarked(stack) || !first.matches()) {
      return false;
    }
    String type = first.group(1) + "_" + first.group(2);
    List<String> truth = List.of(type + ".applyAsLong", type + ".work_" + first.group(2));
    return !stack.has("Churn.call" + first.group(1), "Churn.heat", truth.getFirst())
        || !(frames.size() == 1 || frames.equals(truth));
  }

  public static boolean hasAllLevels(Stack stack) {
    List<String> truth = new ArrayList<>(List.of("Virtual.task"));
    for (int level = 1; level <= LEVELS; level++) {
      truth.add(String.format(Locale.ROOT, "Virtual.level%02d", level));
    }
    truth.addAll(List.of("Virtual.work", "Virtual.burn"));
    return stack.frames().stream().filter(truth::contains).toList().equals(truth);
  }

  private static List<String> churned(Stack stack) {
    return stack.frames().stream().filter(CHURNED.asMatchPredicate()).toList();
  }
}
