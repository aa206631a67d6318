package dev.jfathom.elf.demangle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A position in a mangled name, and the parts before it that may be referred to again. */
final class Input {
  private static final int MAX_DEPTH = 128;
  private static final int MAX_NUMBER = 1 << 20;
  private static final int SUBSTITUTION_RADIX = 36;

  private final String text;
  private final List<Node> substitutions = new ArrayList<>();
  private int position;
  private int depth;

  Input(String text) {
    this.text = text;
  }

  boolean atEnd() {
    return position == text.length();
  }

  /** The next character, or 0 at the end. */
  char peek() {
    return peek(0);
  }

  char peek(int ahead) {
    return position + ahead < text.length() ? text.charAt(position + ahead) : 0;
  }

  boolean atDigit() {
    return peek() >= '0' && peek() <= '9';
  }

  boolean at(String prefix) {
    return text.startsWith(prefix, position);
  }

  boolean accept(String prefix) {
    boolean found = at(prefix);
    position += found ? prefix.length() : 0;
    return found;
  }

  void expect(String prefix) {
    if (!accept(prefix)) {
      throw new CannotDemangleException();
    }
  }

  String take(int count) {
    if (count > text.length() - position) {
      throw new CannotDemangleException();
    }
    position += count;
    return text.substring(position - count, position);
  }

  /** The text before the terminator, which is skipped. */
  String takeUntil(String terminator) {
    int end = text.indexOf(terminator, position);
    String taken = take(Math.max(0, end - position));
    expect(terminator);
    return taken;
  }

  int number() {
    if (!atDigit()) {
      throw new CannotDemangleException();
    }
    int value = 0;
    while (atDigit()) {
      value = 10 * value + text.charAt(position++) - '0';
      if (value > MAX_NUMBER) {
        throw new CannotDemangleException();
      }
    }
    return value;
  }

  /** Reads {@code _} as 0, {@code 0_} as 1, and so on. */
  int ordinal() {
    int value = atDigit() ? number() + 1 : 0;
    expect("_");
    return value;
  }

  /** A length and that many characters. */
  String identifier() {
    return take(number());
  }

  /** Items up to an {@code E}, which is skipped. Each item must consume input or throw. */
  List<Node> listOf(Supplier<Node> item) {
    List<Node> items = new ArrayList<>();
    while (!accept("E")) {
      items.add(item.get());
    }
    return items;
  }

  /** Parses a production that can contain itself. */
  Node nested(Supplier<Node> production) {
    if (++depth > MAX_DEPTH) {
      throw new CannotDemangleException();
    }
    Node node = production.get();
    depth--;
    return node;
  }

  /** Makes a node the next candidate for substitution. */
  Node remember(Node node) {
    substitutions.add(node);
    return node;
  }

  /** Reads what follows the {@code S} of a numbered substitution. */
  Node recall() {
    String digits = takeUntil("_");
    try {
      return substitutions.get(
          digits.isEmpty() ? 0 : Integer.parseUnsignedInt(digits, SUBSTITUTION_RADIX) + 1);
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw new CannotDemangleException();
    }
  }
}
