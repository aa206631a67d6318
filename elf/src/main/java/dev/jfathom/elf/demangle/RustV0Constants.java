package dev.jfathom.elf.demangle;

import static dev.jfathom.elf.demangle.RustV0Text.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.HexFormat;

/**
 * The constants in a Rust v0 symbol: generic arguments, array lengths, and bounds of patterns.
 *
 * @param valuePath reads and prints the path of a struct or an enum's variant
 */
record RustV0Constants(RustV0Text text, Runnable valuePath) {
  /** The tags of constants that are expressions rather than literals. */
  private static final String COMPOUND = "ATVRQ";

  /** Among generic arguments, Rust puts an expression in braces. */
  void asArgument() {
    constant(true);
  }

  void value() {
    constant(false);
  }

  void pattern() {
    text.nested(() -> {
      switch (text.next()) {
        case 'R' -> {
          value();
          text.print("..=");
          value();
        }
        case 'O' -> text.list(" | ", this::pattern);
        case 'N' -> text.print("!null");
        default -> throw new CannotDemangleException();
      }
    });
  }

  private void constant(boolean isArgument) {
    text.nested(() -> {
      char tag = text.next();
      if (tag == 'R' && text.accept('e')) {
        text.print(quoted(string(), '"'));
      } else if (COMPOUND.indexOf(tag) >= 0) {
        text.print(isArgument ? "{" : "");
        compound(tag);
        text.print(isArgument ? "}" : "");
      } else {
        text.print(literal(tag));
      }
    });
  }

  /** The tag is the letter of the constant's type. */
  private String literal(char tag) {
    return switch (tag) {
      case 'p' -> "_";
      case 'h', 't', 'm', 'y', 'o', 'j' -> text.hexNumber().toString();
      case 'a', 's', 'l', 'x', 'n', 'i' -> (text.accept('n') ? "-" : "") + text.hexNumber();
      case 'b' -> Boolean.toString(text.hexNumber().signum() != 0);
      case 'c' -> {
        BigInteger code = text.hexNumber();
        require(code.bitLength() < Integer.SIZE && Punycode.isScalarValue(code.intValue()));
        yield quoted(Character.toString(code.intValue()), '\'');
      }
      case 'e' -> "*" + quoted(string(), '"');
      default -> throw new CannotDemangleException();
    };
  }

  private void compound(char tag) {
    switch (tag) {
      case 'A' -> {
        text.print("[");
        text.list(", ", this::value);
        text.print("]");
      }
      case 'T' -> {
        text.print("(");
        text.print(text.list(", ", this::value) == 1 ? ",)" : ")");
      }
      case 'V' -> {
        valuePath.run();
        fields();
      }
      default -> {
        text.print(tag == 'R' ? "&" : "&mut ");
        value();
      }
    }
  }

  private void fields() {
    if (text.accept('T')) {
      text.print("(");
      text.list(", ", this::value);
      text.print(")");
    } else if (text.accept('S')) {
      text.print(" { ");
      text.list(", ", this::namedField);
      text.print(" }");
    } else {
      require(text.accept('U'));
    }
  }

  private void namedField() {
    text.taggedNumber('s');
    text.print(text.identifier() + ": ");
    value();
  }

  private String string() {
    String digits = text.hexDigits();
    require(digits.length() % 2 == 0);
    return new String(HexFormat.of().parseHex(digits), UTF_8);
  }

  private static String quoted(String value, char quote) {
    StringBuilder literal = new StringBuilder().append(quote);
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      switch (c) {
        case '\t' -> literal.append("\\t");
        case '\n' -> literal.append("\\n");
        case '\r' -> literal.append("\\r");
        default -> {
          if (Character.isISOControl(c)) {
            literal.append("\\u{").append(Integer.toHexString(c)).append('}');
          } else {
            literal.append(c == quote || c == '\\' ? "\\" : "").append(c);
          }
        }
      }
    }
    return literal.append(quote).toString();
  }
}
