package dev.jfathom.elf.cfi;

import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.MalformedElfException;

/** The code of a DWARF expression, copied out of its file. */
final class Expression {
  /** The longest expression in bytes. Compilers and hand-written assembly stay below 30. */
  private static final int MAX_SIZE = 128;

  private final ByteReader code;
  private final int size;

  Expression(ByteRange code) {
    this.code = new ByteReader(code, 0);
    size = code.size();
  }

  /** Reads a length and that much code. */
  static Expression read(ByteReader in) {
    ByteRange code = in.take(in.uleb());
    if (code.size() > MAX_SIZE) {
      throw new MalformedElfException("an expression is too long");
    }
    return new Expression(ByteRange.of(code.toArray(), code.wordSize()));
  }

  int size() {
    return size;
  }

  /** The one reader of this code, at its first operation. */
  ByteReader rewind() {
    code.seek(0);
    return code;
  }
}
