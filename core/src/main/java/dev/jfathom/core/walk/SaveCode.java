package dev.jfathom.core.walk;

import java.util.function.Consumer;

/**
 * The steps of a {@link SaveScript}. A call adds a step, which runs later in the sampled thread. A
 * word that is made inside a body is valid only there.
 */
public interface SaveCode {
  /** The operations on unsigned words. */
  enum Operator {
    ADD,
    SUBTRACT,
    MULTIPLY,
    AND,
    OR,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT
  }

  /** The comparisons of unsigned words. */
  enum Comparison {
    EQUAL,
    NOT_EQUAL,
    BELOW,
    AT_LEAST
  }

  record Condition(Word left, Comparison comparison, Word right) {}

  /** A 64-bit value that is known only when the steps run. */
  interface Word {
    SaveCode code();

    /** Changes a word that is no constant. */
    void set(Word value);

    Word apply(Operator operator, Word operand);

    /**
     * The unsigned integer of 1, 2, 4 or 8 bytes at an offset from this address; 0 if unreadable.
     */
    Word read(int offset, int width);

    default Word readWord(int offset) {
      return read(offset, Long.BYTES);
    }

    default Word apply(Operator operator, long operand) {
      return apply(operator, code().constant(operand));
    }

    default Word plus(Word operand) {
      return apply(Operator.ADD, operand);
    }

    default Word plus(long operand) {
      return apply(Operator.ADD, operand);
    }

    default Word minus(Word operand) {
      return apply(Operator.SUBTRACT, operand);
    }

    default Word and(long mask) {
      return apply(Operator.AND, mask);
    }

    default Word shiftLeft(int bits) {
      return apply(Operator.SHIFT_LEFT, bits);
    }

    default Word shiftRight(int bits) {
      return apply(Operator.SHIFT_RIGHT, bits);
    }

    default Condition is(long value) {
      return is(code().constant(value));
    }

    default Condition is(Word value) {
      return new Condition(this, Comparison.EQUAL, value);
    }

    default Condition isNot(long value) {
      return isNot(code().constant(value));
    }

    default Condition isNot(Word value) {
      return new Condition(this, Comparison.NOT_EQUAL, value);
    }

    default Condition isBelow(Word value) {
      return new Condition(this, Comparison.BELOW, value);
    }

    default Condition isAtLeast(Word value) {
      return new Condition(this, Comparison.AT_LEAST, value);
    }
  }

  /** A loop that is being added. */
  interface Loop {
    void breakIf(Condition condition);
  }

  Word constant(long value);

  /** A word that starts with a value, and can be {@linkplain Word#set set}. */
  Word variable(Word initial);

  /** One of the thread's user registers, by its DWARF number. */
  Word register(int number);

  /** What the thread last gave to {@link #remember}. It can be another thread's, so check it. */
  Word remembered();

  void remember(Word value);

  void when(Condition condition, Runnable body);

  /** Runs the body at most this often. Each turn adds to the program's size. */
  void repeat(int turns, Consumer<Loop> body);

  /** Ends the script, and keeps what it has saved. */
  void stopIf(Condition condition);

  /** Adds a record to the {@link SavedData}. Ends the script unless all its bytes can be copied. */
  void save(int tag, Word address, Word length, int maxLength);
}
