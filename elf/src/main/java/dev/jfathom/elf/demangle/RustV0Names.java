package dev.jfathom.elf.demangle;

import static dev.jfathom.elf.demangle.RustV0Text.require;

import org.jspecify.annotations.Nullable;

/**
 * Rust's v0 mangling. Each method reads one production of the grammar and prints it as Rust's
 * backtraces do, without the hashes of crates.
 */
final class RustV0Names {
  static final String START = "_R";

  /**
   * The names of the basic types by their letters, from a to z. A dash marks a letter that is not
   * in use.
   */
  private static final String[] BASIC_TYPES =
      "i8 bool char f64 str f32 - u8 isize usize - i32 u32 i128 u128 _ - - i16 u16 () ... - i64 u64 !"
          .split(" ", -1);

  private static final int LETTERS = 26;
  private static final int MAX_LIFETIMES = 64;

  private final RustV0Text text;
  private final RustV0Constants constants;

  /** How many lifetimes the enclosing {@code for<...>} binders have introduced. */
  private long lifetimes;

  /** Whether the trait that was printed last still lacks the bracket after its arguments. */
  private boolean argumentsAreOpen;

  private RustV0Names(String symbol) {
    text = new RustV0Text(symbol);
    constants = new RustV0Constants(text, () -> path(true));
  }

  /** Null if the symbol breaks the grammar or a limit. */
  static @Nullable String demangle(String symbol) {
    try {
      return new RustV0Names(symbol.substring(START.length())).symbol();
    } catch (CannotDemangleException e) {
      return null;
    }
  }

  /** The crate that instantiated a generic function may follow its path, and then any suffix. */
  private String symbol() {
    path(true);
    if (Character.isUpperCase(text.peek())) {
      text.skip(() -> path(false));
    }
    require(text.peek() == 0 || text.peek() == '.' || text.peek() == '$');
    return text.printed();
  }

  /** In the path of a value, {@code ::} comes before generic arguments. */
  private void path(boolean ofValue) {
    text.nested(() -> {
      char tag = text.next();
      switch (tag) {
        case 'C' -> {
          text.taggedNumber('s');
          text.print(text.identifier());
        }
        case 'N' -> nestedPath(ofValue);
        case 'M', 'X', 'Y' -> implementation(tag);
        case 'I' -> {
          openArguments(ofValue);
          text.print(">");
        }
        default -> throw new CannotDemangleException();
      }
    });
  }

  /** A namespace in upper case is that of things with no name of their own, such as closures. */
  private void nestedPath(boolean ofValue) {
    char namespace = text.next();
    path(ofValue);
    long number = text.taggedNumber('s');
    String name = text.identifier();
    if (namespace >= 'a' && namespace <= 'z') {
      text.print(name.isEmpty() ? "" : "::" + name);
      return;
    }
    require(namespace >= 'A' && namespace <= 'Z');
    String kind =
        switch (namespace) {
          case 'C' -> "closure";
          case 'S' -> "shim";
          default -> String.valueOf(namespace);
        };
    text.print("::{" + kind + (name.isEmpty() ? "" : ":" + name));
    text.print("#" + Long.toUnsignedString(number) + "}");
  }

  /** M is {@code <Type>}; X and Y are {@code <Type as Trait>}. M and X start with their module. */
  private void implementation(char tag) {
    if (tag != 'Y') {
      text.taggedNumber('s');
      text.skip(() -> path(false));
    }
    text.print("<");
    type();
    if (tag != 'M') {
      text.print(" as ");
      path(false);
    }
    text.print(">");
  }

  private void openArguments(boolean ofValue) {
    path(ofValue);
    text.print(ofValue ? "::<" : "<");
    text.list(", ", this::argument);
  }

  private void argument() {
    if (text.accept('L')) {
      text.print(lifetime(text.base62()));
    } else if (text.accept('K')) {
      constants.asArgument();
    } else {
      type();
    }
  }

  private void type() {
    text.nested(() -> {
      if ("CNMXYI".indexOf(text.peek()) >= 0) {
        path(false);
      } else {
        builtInType(text.next());
      }
    });
  }

  private void builtInType(char tag) {
    switch (tag) {
      case 'A', 'S' -> {
        text.print("[");
        type();
        if (tag == 'A') {
          text.print("; ");
          constants.value();
        }
        text.print("]");
      }
      case 'T' -> {
        text.print("(");
        text.print(text.list(", ", this::type) == 1 ? ",)" : ")");
      }
      case 'R', 'Q' -> {
        long index = text.accept('L') ? text.base62() : 0;
        text.print("&" + (index == 0 ? "" : lifetime(index) + " ") + (tag == 'Q' ? "mut " : ""));
        type();
      }
      case 'P', 'O' -> {
        text.print(tag == 'P' ? "*const " : "*mut ");
        type();
      }
      case 'F' -> inBinder(this::signature);
      case 'D' -> traitObject();
      case 'W' -> {
        type();
        text.print(" is ");
        constants.pattern();
      }
      default -> {
        require(tag >= 'a' && tag <= 'z' && !BASIC_TYPES[tag - 'a'].equals("-"));
        text.print(BASIC_TYPES[tag - 'a']);
      }
    }
  }

  private void signature() {
    text.print(text.accept('U') ? "unsafe " : "");
    if (text.accept('K')) {
      String abi = text.accept('C') ? "C" : text.identifier().replace('_', '-');
      text.print("extern \"" + abi + "\" ");
    }
    text.print("fn(");
    text.list(", ", this::type);
    text.print(")");
    if (!text.accept('u')) {
      text.print(" -> ");
      type();
    }
  }

  private void traitObject() {
    text.print("dyn ");
    inBinder(() -> text.list(" + ", this::bound));
    require(text.accept('L'));
    long index = text.base62();
    text.print(index == 0 ? "" : " + " + lifetime(index));
  }

  /**
   * A trait's associated types are printed among its arguments, as in {@code Fn<(), Output = T>}.
   */
  private void bound() {
    text.nested(() -> {
      boolean isGeneric = text.accept('I');
      if (isGeneric) {
        openArguments(false);
      } else {
        path(false);
      }
      argumentsAreOpen = isGeneric;
    });
    boolean isOpen = argumentsAreOpen;
    for (; text.accept('p'); isOpen = true) {
      text.print((isOpen ? ", " : "<") + text.identifier() + " = ");
      argument();
    }
    text.print(isOpen ? ">" : "");
  }

  private void inBinder(Runnable production) {
    long count = text.taggedNumber('G');
    require(count >= 0 && count <= MAX_LIFETIMES - lifetimes);
    for (int i = 0; i < count; i++) {
      lifetimes++;
      text.print((i == 0 ? "for<" : ", ") + lifetime(1));
    }
    text.print(count == 0 ? "" : "> ");
    production.run();
    lifetimes -= count;
  }

  /** The index counts outwards from the innermost lifetime, which is 1; 0 is an erased one. */
  private String lifetime(long index) {
    require(index >= 0 && index <= lifetimes);
    long level = lifetimes - index;
    if (index == 0) {
      return "'_";
    }
    return level < LETTERS ? "'" + (char) ('a' + level) : "'_" + level;
  }
}
