package dev.jfathom.elf.demangle;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses encodings and the names in them. */
final class NameParser {
  private static final Node STD = new Node.Name("std");
  private static final String ANONYMOUS_NAMESPACE = "_GLOBAL__N";

  private final Input in;
  private final TypeParser types;
  private final ExpressionParser expressions;

  /** What a constructor would be called here. */
  private String className = "";

  /** The qualifiers of {@code this} in the name that was parsed last. */
  private String thisQualifiers = "";

  NameParser(Input in, boolean oldScopes) {
    this.in = in;
    types = new TypeParser(in, this);
    expressions = new ExpressionParser(in, this, types, oldScopes);
  }

  Node encoding() {
    return in.nested(() -> in.at("T") || in.at("G") ? special() : functionOrData());
  }

  Node expression() {
    return expressions.expression();
  }

  Node name() {
    if (in.accept("N")) {
      String qualifiers = types.cvQualifiers() + types.referenceQualifier();
      Node name = path(true);
      thisQualifiers = qualifiers;
      return name;
    }
    if (in.accept("Z")) {
      return in.nested(this::local);
    }
    Node name = in.accept("St") ? new Node.Scoped(STD, unqualified()) : unqualified();
    name = in.at("I") ? withArguments(in.remember(name)) : name;
    thisQualifiers = "";
    return name;
  }

  /** The parts of a nested name, through its {@code E}. */
  Node path(boolean substitutable) {
    Node path = null;
    boolean isNew = false;
    while (path == null || !in.accept("E")) {
      if (path != null && isNew && substitutable) {
        in.remember(path);
      }
      isNew = !in.at("S") && !in.at("M");
      if (path == null) {
        path = firstOfPath();
      } else if (in.at("I")) {
        path = withArguments(path);
      } else if (!in.accept("M")) { // marks a variable whose initializer holds a lambda
        path = new Node.Scoped(path, unqualified());
      }
    }
    return path;
  }

  Node withArguments(Node name) {
    String outerClass = className;
    in.expect("I");
    List<Node> arguments = in.listOf(expressions::templateArgument);
    className = outerClass;
    return new Node.Template(name, arguments);
  }

  Node substitution() {
    in.expect("S");
    if (!Character.isLowerCase(in.peek())) {
      return in.recall();
    }
    return switch (in.take(1)) {
      case "t" -> STD;
      case "a" -> standard("allocator", "");
      case "b" -> standard("basic_string", "");
      case "s" -> standard("basic_string", "<char, std::char_traits<char>, std::allocator<char> >");
      case "i" -> standard("basic_istream", "<char, std::char_traits<char> >");
      case "o" -> standard("basic_ostream", "<char, std::char_traits<char> >");
      case "d" -> standard("basic_iostream", "<char, std::char_traits<char> >");
      default -> throw new CannotDemangleException();
    };
  }

  Node unqualified() {
    Node name = untagged();
    while (in.accept("B")) {
      name = new Node.Tagged(name, in.identifier());
    }
    return name;
  }

  private Node functionOrData() {
    Node name = name();
    if (in.atEnd() || in.at("E")) {
      return name;
    }
    String qualifiers = thisQualifiers;
    Node result = statesResult(name) ? types.type() : null;
    return new Node.Function(name, new Node.FunctionType(result, types.parameters(), qualifiers));
  }

  private static boolean statesResult(Node name) {
    Node.Template template = Node.templateOf(name);
    Node last = template == null ? null : Node.lastPart(template.name());
    return last != null && !(last instanceof Node.Structor || last instanceof Node.Conversion);
  }

  private Node special() {
    if (in.at("Th") || in.at("Tv")) {
      in.expect("T");
      return new Node.Special(skipCallOffset() + " thunk to ", encoding());
    }
    return switch (in.take(2)) {
      case "TV" -> new Node.Special("vtable for ", types.type());
      case "TT" -> new Node.Special("VTT for ", types.type());
      case "TI" -> new Node.Special("typeinfo for ", types.type());
      case "TS" -> new Node.Special("typeinfo name for ", types.type());
      case "TH" -> new Node.Special("TLS init function for ", name());
      case "TW" -> new Node.Special("TLS wrapper function for ", name());
      case "GV" -> new Node.Special("guard variable for ", name());
      case "GT" ->
          new Node.Special(
              in.take(1).equals("n") ? "non-transaction clone for " : "transaction clone for ",
              encoding());
      case "Tc" -> {
        skipCallOffset();
        skipCallOffset();
        yield new Node.Special("covariant return thunk to ", encoding());
      }
      case "TC" -> {
        Node derived = types.type();
        in.takeUntil("_");
        yield Node.format("construction vtable for %-in-%", types.type(), derived);
      }
      default -> throw new CannotDemangleException();
    };
  }

  /** Returns the kind of adjustment that a thunk makes. */
  private String skipCallOffset() {
    boolean virtual = in.at("v");
    in.takeUntil("_");
    if (virtual) {
      in.takeUntil("_");
    }
    return virtual ? "virtual" : "non-virtual";
  }

  private Node firstOfPath() {
    if (in.at("S")) {
      return substitution();
    }
    if (in.accept("T")) {
      return new Node.Parameter(in.ordinal());
    }
    return in.accept("DT") || in.accept("Dt") ? types.decltype() : unqualified();
  }

  private Node local() {
    Node function = encoding();
    in.expect("E");
    if (in.accept("d")) {
      Node argument = new Node.Text("{default arg#" + (in.ordinal() + 1) + "}");
      return new Node.Local(new Node.Local(function, argument), name());
    }
    Node entity = in.accept("s") ? new Node.Text("string literal") : name();
    skipDiscriminator();
    return new Node.Local(function, entity);
  }

  /** Tells apart entities of one name in one function. */
  private void skipDiscriminator() {
    if (in.accept("__")) {
      in.takeUntil("_");
    } else if (in.accept("_") && in.atDigit()) {
      in.number();
    }
  }

  private Node untagged() {
    if (in.atDigit()) {
      return sourceName();
    }
    if (in.accept("L")) { // internal linkage
      Node name = sourceName();
      skipDiscriminator();
      return name;
    }
    if (in.accept("CI")) { // inherited from the class that follows
      in.take(1);
      types.type();
      return new Node.Structor(className);
    }
    String code = in.take(2);
    Node structor = structor(code);
    return structor != null ? structor : operatorOrUnnamed(code);
  }

  private @Nullable Node structor(String code) {
    return switch (code) {
      case "C1", "C2", "C3", "C4", "C5" -> new Node.Structor(className);
      case "D0", "D1", "D2", "D4", "D5" -> new Node.Structor("~" + className);
      default -> null;
    };
  }

  private Node operatorOrUnnamed(String code) {
    return switch (code) {
      case "Ut" -> new Node.Text("{unnamed type#" + (in.ordinal() + 1) + "}");
      case "Ul" -> {
        Node parameters = types.parameters();
        in.expect("E");
        yield new Node.Lambda(parameters, in.ordinal() + 1);
      }
      case "cv" -> new Node.Conversion(types.conversionTarget());
      case "li" -> new Node.Text("operator\"\" " + in.identifier());
      default -> new Node.Text("operator" + Operators.inName(code));
    };
  }

  private Node sourceName() {
    String identifier = in.identifier();
    className = identifier.startsWith(ANONYMOUS_NAMESPACE) ? "(anonymous namespace)" : identifier;
    return new Node.Name(className);
  }

  private Node standard(String name, String arguments) {
    className = name;
    return new Node.Text("std::" + name + arguments);
  }
}
