package dev.jfathom.elf.demangle;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a parsed name. Substitutions share nodes, so a small graph can produce a very long
 * text.
 */
sealed interface Node {
  /** An identifier. */
  record Name(String text) implements Node {}

  /** Any other fixed text. */
  record Text(String text) implements Node {}

  /** The name of a constructor or destructor. */
  record Structor(String text) implements Node {}

  record Conversion(Node type) implements Node {}

  record Lambda(Node parameters, int number) implements Node {}

  record Tagged(Node name, String abiTag) implements Node {}

  record Scoped(Node scope, Node name) implements Node {}

  /** An entity that is declared inside a function. */
  record Local(Node function, Node entity) implements Node {}

  record Template(Node name, List<Node> arguments) implements Node {}

  /** A function's name and type. Only templates state their result. */
  record Function(Node name, FunctionType type) implements Node {}

  /** Something that the compiler made for an entity, as in "vtable for X". */
  record Special(String description, Node entity) implements Node {}

  record FunctionType(@Nullable Node result, Node parameters, String qualifiers) implements Node {}

  /** A type and a word after it, such as {@code const}. */
  record Qualified(Node type, String qualifier) implements Node {}

  /** A pointer or a reference. */
  record Indirect(Node type, String sign) implements Node {}

  record MemberPointer(Node owner, Node type) implements Node {}

  record Array(Node size, Node element) implements Node {}

  /** A reference to an argument of the function template that is being printed. */
  record Parameter(int index) implements Node {}

  /** Items with commas between them: an argument pack, or any other list. */
  record Items(List<Node> items) implements Node {}

  /** A pattern that is repeated for each item of the pack that it mentions. */
  record Expansion(Node pattern) implements Node {}

  record PackSize(Node pack) implements Node {}

  /** An expression that is put in parentheses unless it is a plain name. */
  record Operand(Node expression) implements Node {}

  /** Text with a {@code %} for each of the parts. */
  record Format(String pattern, List<Node> parts) implements Node {}

  static Node format(String pattern, Node... parts) {
    return new Format(pattern, List.of(parts));
  }

  /** The template that a function's name instantiates, if any. */
  static @Nullable Template templateOf(Node name) {
    if (name instanceof Local local) {
      return templateOf(local.entity());
    }
    return name instanceof Template template ? template : null;
  }

  /** The innermost part of a name, without its tags. */
  static Node lastPart(Node name) {
    Node part = name instanceof Scoped scoped ? scoped.name() : name;
    while (part instanceof Tagged tagged) {
      part = tagged.name();
    }
    return part;
  }
}
