package dev.jfathom.elf.demangle;

import java.util.Set;

/** Demangles C++ and Rust symbols in bounded time and space. */
public final class Demangler {
  private static final String MANGLED = "_Z";

  /** What compilers append, after a dot, to the copies and pieces that they make of a function. */
  private static final Set<String> CLONE_KINDS =
      Set.of("cold", "part", "isra", "constprop", "clone", "localalias", "lto_priv", "llvm");

  private Demangler() {}

  /** Clones get their function's name. What is not understood, or is too long, stays mangled. */
  public static ReadableName demangle(String symbol) {
    String name = withoutCloneSuffix(symbol);
    if (name.startsWith(RustV0Names.START)) {
      String path = RustV0Names.demangle(name);
      return new ReadableName(path == null ? name : path, "", false);
    }
    if (!name.startsWith(MANGLED)) {
      return new ReadableName(name, "", false);
    }
    String rust = RustNames.demangle(name);
    if (rust != null) {
      return new ReadableName(rust, "", false);
    }
    for (boolean oldScopes : new boolean[] {false, true}) {
      try {
        return new Printer().readable(parse(name, oldScopes));
      } catch (CannotDemangleException e) {
        // The older spelling of dependent names is ambiguous with the newer, so both get a try.
      }
    }
    return new ReadableName(name, "", true);
  }

  private static Node parse(String name, boolean oldScopes) {
    Input in = new Input(name);
    in.expect(MANGLED);
    Node encoding = new NameParser(in, oldScopes).encoding();
    if (!in.atEnd()) {
      throw new CannotDemangleException();
    }
    return encoding;
  }

  private static String withoutCloneSuffix(String symbol) {
    for (int dot = symbol.indexOf('.', 1); dot > 0; ) {
      int next = symbol.indexOf('.', dot + 1);
      if (CLONE_KINDS.contains(symbol.substring(dot + 1, next < 0 ? symbol.length() : next))) {
        return symbol.substring(0, dot);
      }
      dot = next;
    }
    return symbol;
  }
}
