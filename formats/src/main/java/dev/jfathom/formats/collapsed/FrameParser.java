package dev.jfathom.formats.collapsed;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.HiddenClasses;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.frame.Routine;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes a printed frame apart, so that the naming options can print it another way. A name that
 * follows no convention of Java profilers stays whole, as native code.
 */
final class FrameParser {
  private static final int SUFFIX_LENGTH = "_[j]".length();
  private static final Map<String, FrameKind> SUFFIXES =
      Map.of(
          "_[0]", FrameKind.INTERPRETED,
          "_[1]", FrameKind.BASELINE,
          "_[j]", FrameKind.COMPILED,
          "_[p]", FrameKind.PRECOMPILED,
          "_[i]", FrameKind.INLINED,
          "_[k]", FrameKind.KERNEL);

  /**
   * Matches the method's name, which follows the last dot. Kotlin's names may hold spaces, but no
   * name holds a slash.
   */
  private static final Pattern METHOD =
      Pattern.compile("([^/(:]++)(\\([^ :)]*+\\)[^ :]++)?(?::(\\d{1,9}))?");

  private static final Pattern LIBRARY = Pattern.compile("\\.so(?:$|[.`+\\]])");
  private static final Pattern CLASS_NAME =
      Pattern.compile("(?:[\\w.]*\\.)?\\p{Lu}[\\w$]*+|[\\w.$]++[\\[\\]]++");

  private FrameParser() {}

  /** Parses one frame. Only the innermost frame can be the class of an allocation or a lock. */
  static Frame parse(String text, boolean innermost) {
    int end = text.length() - SUFFIX_LENGTH;
    FrameKind kind = end > 0 ? SUFFIXES.get(text.substring(end)) : null;
    if (kind == null) {
      return withoutSuffix(text);
    }
    String name = text.substring(0, end);
    boolean isClass = innermost && CLASS_NAME.matcher(name).matches();
    if (kind == FrameKind.KERNEL) {
      boolean qualified = name.contains(".") || name.contains("[");
      return Frame.of(
          isClass && qualified ? FrameKind.CLASS_OUTSIDE_BUFFER : kind, Routine.named(name));
    }
    return isClass && kind == FrameKind.INLINED
        ? Frame.of(FrameKind.CLASS, Routine.named(name))
        : java(kind, name);
  }

  private static Frame withoutSuffix(String text) {
    if (text.equals(InlinedCode.NAME)) {
      return InlinedCode.UNNAMED;
    }
    boolean isCpp = text.contains("::");
    if (!isCpp && !LIBRARY.matcher(text).find()) {
      Frame frame = java(FrameKind.UNKNOWN_TIER, text);
      if (looksLikeClass(frame.routine().owner())) {
        return frame;
      }
    }
    int tick = text.indexOf('`');
    boolean hasLibrary = tick > 0 && text.lastIndexOf(' ', tick) < 0;
    return Frame.of(
        isCpp ? FrameKind.CPP : FrameKind.NATIVE,
        hasLibrary
            ? new Routine(text.substring(0, tick), text.substring(tick + 1), "", "")
            : Routine.named(text));
  }

  private static Frame java(FrameKind kind, String text) {
    int dot = text.lastIndexOf('.');
    Matcher method = METHOD.matcher(text.substring(dot + 1));
    if (dot <= 0 || !method.matches()) {
      return Frame.of(FrameRuntime.JAVA, kind, Routine.named(text));
    }
    String owner = HiddenClasses.stableName(text.substring(0, dot));
    String descriptor = method.group(2) == null ? "" : method.group(2).replace('|', ';');
    Routine routine =
        new Routine(
            isDottedClass(owner) ? owner.replace('.', '/') : owner,
            method.group(1),
            descriptor,
            "");
    int line = method.group(3) == null ? 0 : Integer.parseInt(method.group(3));
    return new Frame(FrameRuntime.JAVA, kind, routine, line, -1);
  }

  /**
   * Whether an owner is a class name with dots, which then become slashes. The dots of a file or a
   * Go type stay.
   */
  private static boolean isDottedClass(String owner) {
    for (String part : owner.split("\\.", -1)) {
      if (part.isEmpty()
          || !Character.isJavaIdentifierStart(part.codePointAt(0))
          || !part.codePoints().allMatch(Character::isJavaIdentifierPart)) {
        return false;
      }
    }
    return true;
  }

  /** Tells {@code Main.run} from {@code inflate.cold} and from {@code run (app/main.py:7)}. */
  private static boolean looksLikeClass(String owner) {
    int simpleName = owner.lastIndexOf('/') + 1;
    return simpleName < owner.length()
        && Character.isJavaIdentifierStart(owner.codePointAt(0))
        && !owner.contains(" ")
        && !owner.contains(".")
        && !Character.isLowerCase(owner.codePointAt(simpleName));
  }
}
