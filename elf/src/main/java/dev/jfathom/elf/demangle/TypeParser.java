package dev.jfathom.elf.demangle;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses types. */
final class TypeParser {
  private final Input in;
  private final NameParser names;
  private boolean inConversion;

  TypeParser(Input in, NameParser names) {
    this.in = in;
    this.names = names;
  }

  Node type() {
    String builtin = builtin(in.peek());
    if (builtin != null) {
      in.take(1);
      return new Node.Text(builtin);
    }
    builtin = in.at("D") ? newerBuiltin(in.peek(1)) : null;
    if (builtin != null) {
      in.take(2);
      return new Node.Text(builtin);
    }
    if (in.accept("DF")) {
      return new Node.Text("_Float" + in.takeUntil("_"));
    }
    if (in.at("S") && !in.at("St")) {
      Node known = names.substitution();
      return in.at("I") ? in.remember(names.withArguments(known)) : known;
    }
    return in.remember(in.nested(this::compound));
  }

  /** The type that a conversion operator converts to. */
  Node conversionTarget() {
    inConversion = true;
    Node type = type();
    inConversion = false;
    return type;
  }

  /** The types up to the end of a function's type or name. */
  Node parameters() {
    List<Node> parameters = new ArrayList<>();
    if (!in.accept("v")) {
      do {
        parameters.add(type());
      } while (!in.atEnd() && !in.at("E") && !in.at("RE") && !in.at("OE"));
    }
    return new Node.Items(parameters);
  }

  String cvQualifiers() {
    String restrict = in.accept("r") ? " restrict" : "";
    String isVolatile = in.accept("V") ? " volatile" : "";
    return (in.accept("K") ? " const" : "") + isVolatile + restrict;
  }

  String referenceQualifier() {
    if (in.accept("R")) {
      return " &";
    }
    return in.accept("O") ? " &&" : "";
  }

  /** What follows {@code DT} or {@code Dt}. */
  Node decltype() {
    Node type = Node.format("decltype (%)", names.expression());
    in.expect("E");
    return type;
  }

  private Node compound() {
    String qualifiers = cvQualifiers();
    if (in.at("F") || in.at("Do")) {
      return function(qualifiers);
    }
    if (!qualifiers.isEmpty()) {
      return new Node.Qualified(type(), qualifiers);
    }
    if (in.atDigit() || in.at("N") || in.at("Z") || in.at("St")) {
      return names.name();
    }
    return switch (in.take(in.at("D") ? 2 : 1)) {
      case "P" -> new Node.Indirect(type(), "*");
      case "R" -> new Node.Indirect(type(), "&");
      case "O" -> new Node.Indirect(type(), "&&");
      case "C" -> new Node.Qualified(type(), " _Complex");
      case "G" -> new Node.Qualified(type(), " _Imaginary");
      case "M" -> new Node.MemberPointer(type(), type());
      case "A" -> new Node.Array(dimension(), type());
      case "T" -> parameter();
      case "u" -> new Node.Text(in.identifier());
      case "U" -> qualifiedBy(" " + in.identifier());
      case "Dv" -> qualifiedBy(" __vector(" + in.takeUntil("_") + ")");
      case "Dp" -> new Node.Expansion(type());
      case "DT", "Dt" -> decltype();
      default -> throw new CannotDemangleException();
    };
  }

  private Node qualifiedBy(String qualifier) {
    return new Node.Qualified(type(), qualifier);
  }

  private Node function(String cvQualifiers) {
    String exceptions = in.accept("Do") ? " noexcept" : "";
    in.expect("F");
    in.accept("Y"); // extern "C"
    Node result = type();
    Node parameters = parameters();
    String qualifiers = exceptions + cvQualifiers + referenceQualifier();
    in.expect("E");
    return new Node.FunctionType(result, parameters, qualifiers);
  }

  private Node dimension() {
    if (in.atDigit() || in.at("_")) {
      return new Node.Text(in.takeUntil("_"));
    }
    Node size = names.expression();
    in.expect("_");
    return size;
  }

  private Node parameter() {
    Node parameter = new Node.Parameter(in.ordinal());
    // In a conversion operator, arguments that follow are the operator's own.
    return in.at("I") && !inConversion ? names.withArguments(in.remember(parameter)) : parameter;
  }

  private static @Nullable String builtin(char code) {
    return switch (code) {
      case 'v' -> "void";
      case 'w' -> "wchar_t";
      case 'b' -> "bool";
      case 'c' -> "char";
      case 'a' -> "signed char";
      case 'h' -> "unsigned char";
      case 's' -> "short";
      case 't' -> "unsigned short";
      case 'i' -> "int";
      case 'j' -> "unsigned int";
      case 'l' -> "long";
      case 'm' -> "unsigned long";
      case 'x' -> "long long";
      case 'y' -> "unsigned long long";
      case 'n' -> "__int128";
      case 'o' -> "unsigned __int128";
      case 'f' -> "float";
      case 'd' -> "double";
      case 'e' -> "long double";
      case 'g' -> "__float128";
      case 'z' -> "...";
      default -> null;
    };
  }

  /** The codes that follow a {@code D}. */
  private static @Nullable String newerBuiltin(char code) {
    return switch (code) {
      case 'a' -> "auto";
      case 'c' -> "decltype(auto)";
      case 'n' -> "decltype(nullptr)";
      case 'u' -> "char8_t";
      case 's' -> "char16_t";
      case 'i' -> "char32_t";
      case 'h' -> "half";
      case 'f' -> "decimal32";
      case 'd' -> "decimal64";
      case 'e' -> "decimal128";
      default -> null;
    };
  }
}
