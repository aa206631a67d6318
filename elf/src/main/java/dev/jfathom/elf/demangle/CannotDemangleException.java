package dev.jfathom.elf.demangle;

/** A name breaks the grammar, uses a part of it that is not implemented, or exceeds a limit. */
final class CannotDemangleException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CannotDemangleException() {
    super(null, null, false, false);
  }
}
