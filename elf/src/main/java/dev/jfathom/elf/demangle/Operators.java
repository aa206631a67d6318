package dev.jfathom.elf.demangle;

import org.jspecify.annotations.Nullable;

/** The two-letter codes of operators. Each method answers null for the codes of other kinds. */
final class Operators {
  private Operators() {}

  /** What follows the word {@code operator} in a function's name. */
  static String inName(String code) {
    String sign =
        switch (code) {
          case "nw" -> " new";
          case "na" -> " new[]";
          case "dl" -> " delete";
          case "da" -> " delete[]";
          case "aw" -> " co_await";
          case "cl" -> "()";
          case "ix" -> "[]";
          case "pt" -> "->";
          default -> unary(code) != null ? unary(code) : binary(code);
        };
    if (sign == null) {
      throw new CannotDemangleException();
    }
    return sign;
  }

  static @Nullable String unary(String code) {
    return switch (code) {
      case "ps" -> "+";
      case "ng" -> "-";
      case "ad" -> "&";
      case "de" -> "*";
      case "co" -> "~";
      case "nt" -> "!";
      case "pp" -> "++";
      case "mm" -> "--";
      default -> null;
    };
  }

  static @Nullable String binary(String code) {
    return switch (code) {
      case "pl" -> "+";
      case "mi" -> "-";
      case "ml" -> "*";
      case "dv" -> "/";
      case "rm" -> "%";
      case "an" -> "&";
      case "or" -> "|";
      case "eo" -> "^";
      case "ls" -> "<<";
      case "rs" -> ">>";
      case "aS" -> "=";
      case "pL" -> "+=";
      case "mI" -> "-=";
      case "mL" -> "*=";
      case "dV" -> "/=";
      case "rM" -> "%=";
      case "aN" -> "&=";
      case "oR" -> "|=";
      case "eO" -> "^=";
      case "lS" -> "<<=";
      case "rS" -> ">>=";
      case "eq" -> "==";
      case "ne" -> "!=";
      case "lt" -> "<";
      case "gt" -> ">";
      case "le" -> "<=";
      case "ge" -> ">=";
      case "ss" -> "<=>";
      case "aa" -> "&&";
      case "oo" -> "||";
      case "cm" -> ",";
      case "pm" -> "->*";
      case "ds" -> ".*";
      default -> null;
    };
  }
}
