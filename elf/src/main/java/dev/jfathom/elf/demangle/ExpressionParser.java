package dev.jfathom.elf.demangle;

import org.jspecify.annotations.Nullable;

/** Parses template arguments, and the expressions in them and in {@code decltype}. */
final class ExpressionParser {
  private final Input in;
  private final NameParser names;
  private final TypeParser types;

  /** Whether {@code sr} is always followed by a type, as GCC has it, and never by a bare path. */
  private final boolean oldScopes;

  ExpressionParser(Input in, NameParser names, TypeParser types, boolean oldScopes) {
    this.in = in;
    this.names = names;
    this.types = types;
    this.oldScopes = oldScopes;
  }

  Node templateArgument() {
    if (in.accept("X")) {
      Node expression = expression();
      in.expect("E");
      return expression;
    }
    if (in.accept("J") || in.accept("I")) {
      return in.nested(() -> new Node.Items(in.listOf(this::templateArgument)));
    }
    return in.at("L") ? expression() : types.type();
  }

  Node expression() {
    return in.nested(this::anyExpression);
  }

  private Node anyExpression() {
    if (in.accept("L")) {
      return literal();
    }
    if (in.accept("T")) {
      return new Node.Parameter(in.ordinal());
    }
    if (in.atDigit() || in.accept("on")) {
      return maybeWithArguments(names.unqualified());
    }
    String code = in.take(2);
    String unary = Operators.unary(code);
    if (unary != null) {
      return unary(unary);
    }
    String binary = Operators.binary(code);
    if (binary != null) {
      // A bare greater-than sign would seem to close a list of template arguments.
      String pattern = binary.equals(">") ? "(%%%)" : "%%%";
      return Node.format(pattern, operand(), new Node.Text(binary), operand());
    }
    return otherExpression(code);
  }

  private Node otherExpression(String code) {
    return switch (code) {
      case "sr" -> dependentName();
      case "fp" -> new Node.Name(in.accept("T") ? "this" : "{parm#" + (in.ordinal() + 1) + "}");
      case "sp" -> new Node.Expansion(expression());
      case "sZ" -> new Node.PackSize(expression());
      case "gs" -> Node.format("::%", expression());
      case "st" -> Node.format("sizeof (%)", types.type());
      case "at" -> Node.format("alignof (%)", types.type());
      case "sz" -> Node.format("sizeof %", operand());
      case "az" -> Node.format("alignof %", operand());
      case "tw" -> Node.format("throw %", operand());
      case "dl" -> Node.format("delete %", operand());
      case "da" -> Node.format("delete[] %", operand());
      case "dt" -> Node.format("%.%", operand(), operand());
      case "pt" -> Node.format("%->%", operand(), operand());
      case "ix" -> Node.format("%[%]", operand(), expression());
      case "qu" -> Node.format("%?% : %", operand(), operand(), operand());
      case "cl" -> Node.format("%(%)", callee(), list());
      case "il" -> Node.format("{%}", list());
      case "tl" -> Node.format("%{%}", types.type(), list());
      case "cv" ->
          Node.format("(%)%", types.type(), in.accept("_") ? new Node.Operand(list()) : operand());
      case "sc" -> Node.format("static_cast<%>(%)", types.type(), expression());
      case "dc" -> Node.format("dynamic_cast<%>(%)", types.type(), expression());
      case "cc" -> Node.format("const_cast<%>(%)", types.type(), expression());
      case "rc" -> Node.format("reinterpret_cast<%>(%)", types.type(), expression());
      default -> throw new CannotDemangleException();
    };
  }

  private Node unary(String sign) {
    if ((sign.equals("++") || sign.equals("--")) && !in.accept("_")) {
      return Node.format("%" + sign, operand());
    }
    Node operand = expression();
    if (sign.equals("&")
        && operand instanceof Node.Function function
        && function.name() instanceof Node.Scoped
        && function.type().qualifiers().isEmpty()) {
      operand = function.name();
    }
    return Node.format(sign + "%", new Node.Operand(operand));
  }

  private Node dependentName() {
    Node scope = in.atDigit() && !oldScopes ? names.path(false) : types.type();
    in.accept("on");
    return maybeWithArguments(new Node.Scoped(scope, names.unqualified()));
  }

  private Node maybeWithArguments(Node name) {
    return in.at("I") ? names.withArguments(name) : name;
  }

  private Node callee() {
    Node callee = expression();
    return new Node.Operand(callee instanceof Node.Function function ? function.name() : callee);
  }

  private Node operand() {
    return new Node.Operand(expression());
  }

  private Node list() {
    return new Node.Items(in.listOf(this::expression));
  }

  private Node literal() {
    if (in.accept("_Z") || in.accept("Z")) {
      Node entity = names.encoding();
      in.expect("E");
      return entity;
    }
    char code = in.peek();
    Node type = types.type();
    String value = (in.accept("n") ? "-" : "") + in.takeUntil("E");
    if (value.isEmpty()) {
      return type;
    }
    if (code == 'b' && (value.equals("0") || value.equals("1"))) {
      return new Node.Text(value.equals("1") ? "true" : "false");
    }
    String suffix = integerSuffix(code);
    if (suffix != null) {
      return new Node.Text(value + suffix);
    }
    boolean isFloatBits = "fdeg".indexOf(code) >= 0;
    return Node.format(isFloatBits ? "(%)[%]" : "(%)%", type, new Node.Text(value));
  }

  private static @Nullable String integerSuffix(char typeCode) {
    return switch (typeCode) {
      case 'i' -> "";
      case 'j' -> "u";
      case 'l' -> "l";
      case 'm' -> "ul";
      case 'x' -> "ll";
      case 'y' -> "ull";
      default -> null;
    };
  }
}
