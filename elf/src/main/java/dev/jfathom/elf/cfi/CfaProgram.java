package dev.jfathom.elf.cfi;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.MalformedElfException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the {@code DW_CFA} instructions of one function up to an address (DWARF 5, 6.4.2). */
final class CfaProgram {
  // These three keep an operand in the low bits of the opcode.
  private static final int ADVANCE_LOC = 0x40;
  private static final int OFFSET = 0x80;
  private static final int RESTORE = 0xc0;
  private static final int OPERAND_MASK = 0x3f;

  private static final int NOP = 0x00;
  private static final int SET_LOC = 0x01;
  private static final int ADVANCE_LOC1 = 0x02;
  private static final int ADVANCE_LOC2 = 0x03;
  private static final int ADVANCE_LOC4 = 0x04;
  private static final int OFFSET_EXTENDED = 0x05;
  private static final int RESTORE_EXTENDED = 0x06;
  private static final int UNDEFINED = 0x07;
  private static final int SAME_VALUE = 0x08;
  private static final int REGISTER = 0x09;
  private static final int REMEMBER_STATE = 0x0a;
  private static final int RESTORE_STATE = 0x0b;
  private static final int DEF_CFA = 0x0c;
  private static final int DEF_CFA_REGISTER = 0x0d;
  private static final int DEF_CFA_OFFSET = 0x0e;
  private static final int DEF_CFA_EXPRESSION = 0x0f;
  private static final int EXPRESSION = 0x10;
  private static final int OFFSET_EXTENDED_SF = 0x11;
  private static final int DEF_CFA_SF = 0x12;
  private static final int DEF_CFA_OFFSET_SF = 0x13;
  private static final int VAL_OFFSET = 0x14;
  private static final int VAL_OFFSET_SF = 0x15;
  private static final int VAL_EXPRESSION = 0x16;

  // These three say whether the return address is signed. They are ignored: signatures are always
  // stripped.
  private static final int AARCH64_SET_RA_STATE = 0x2b;
  private static final int AARCH64_NEGATE_RA_STATE_WITH_PC = 0x2c;
  private static final int AARCH64_NEGATE_RA_STATE = 0x2d;

  private static final int GNU_ARGS_SIZE = 0x2e;
  private static final int GNU_NEGATIVE_OFFSET_EXTENDED = 0x2f;

  private static final int MAX_REMEMBERED = 64;

  /** One row of the table that the instructions describe. */
  private static final class Row {
    int cfaRegister = Recovery.NOTHING;
    long cfaOffset;
    @Nullable Expression cfaExpression;

    /** How to recover each register; null for one that has no rule. */
    final @Nullable Recovery[] registers;

    Row(@Nullable Recovery[] registers) {
      this.registers = registers;
    }

    Row copy() {
      Row copy = new Row(registers.clone());
      copy.cfaRegister = cfaRegister;
      copy.cfaOffset = cfaOffset;
      copy.cfaExpression = cfaExpression;
      return copy;
    }
  }

  private final ByteReader in;
  private final long framesAddress;
  private final Fde fde;
  private final Cie cie;
  private final Architecture architecture;
  private final List<Row> remembered = new ArrayList<>();
  private Row row;
  private Row initial;
  private long location;

  CfaProgram(ByteRange frames, long framesAddress, Fde fde, Architecture architecture) {
    this.framesAddress = framesAddress;
    this.fde = fde;
    this.architecture = architecture;
    in = new ByteReader(frames, 0);
    cie = fde.cie();
    row = new Row(new Recovery[architecture.registerCount()]);
    initial = row;
    location = fde.start();
  }

  UnwindRule run(long address) {
    execute(cie.instructions(), cie.end(), address);
    initial = row.copy();
    execute(fde.instructions(), fde.end(), address);
    int returnColumn = register(cie.returnColumn());
    List<UnwindRule.Restore> restores = new ArrayList<>();
    for (int register = 0; register < row.registers.length; register++) {
      Recovery recovery = row.registers[register];
      if (recovery != null && register != architecture.pcRegister()) {
        restores.add(new UnwindRule.Restore(register, recovery));
      }
    }
    Recovery cfa =
        row.cfaExpression != null
            ? Recovery.value(row.cfaExpression)
            : Recovery.value(row.cfaRegister, row.cfaOffset);
    return new UnwindRule(cfa, returnAddress(returnColumn), restores, kind());
  }

  /**
   * {@code .debug_frame} is read only for ARM, where GCC omits some steps of epilogues. Its rules
   * are therefore reliable only at calls.
   */
  private UnwindRule.Kind kind() {
    if (cie.signalFrame()) {
      return UnwindRule.Kind.SIGNAL;
    }
    return fde.form() == Entry.Form.DEBUG_FRAME ? UnwindRule.Kind.AT_CALLS : UnwindRule.Kind.EXACT;
  }

  private Recovery returnAddress(int column) {
    Recovery recovery = column < row.registers.length ? row.registers[column] : null;
    if (recovery != null) {
      return recovery;
    }
    if (column == architecture.pcRegister()) {
      throw new MalformedElfException("no rule for the return address");
    }
    return Recovery.value(column, 0); // still in the link register
  }

  private void execute(long start, long end, long address) {
    in.seek(start);
    while (in.position() < end && location <= address) {
      int opcode = in.u8();
      int operand = opcode & OPERAND_MASK;
      switch (opcode & ~OPERAND_MASK) {
        case ADVANCE_LOC -> advance(operand);
        case OFFSET -> set(operand, Recovery.storedAtCfa(factored(in.uleb())));
        case RESTORE -> restore(operand);
        default -> executeExtended(opcode);
      }
    }
  }

  private void executeExtended(int opcode) {
    switch (opcode) {
      case NOP, AARCH64_NEGATE_RA_STATE, AARCH64_NEGATE_RA_STATE_WITH_PC -> {}
      case AARCH64_SET_RA_STATE -> {
        in.uleb();
        in.sleb();
      }
      case GNU_ARGS_SIZE -> in.uleb();
      case SET_LOC -> location = PointerEncoding.address(in, cie.pointerEncoding(), framesAddress);
      case ADVANCE_LOC1 -> advance(in.u8());
      case ADVANCE_LOC2 -> advance(in.u16());
      case ADVANCE_LOC4 -> advance(in.u32());
      case REMEMBER_STATE -> rememberState();
      case RESTORE_STATE -> restoreState();
      case DEF_CFA -> defineCfa(nextRegister(), in.uleb());
      case DEF_CFA_SF -> defineCfa(nextRegister(), factored(in.sleb()));
      case DEF_CFA_REGISTER -> defineCfa(nextRegister(), row.cfaOffset);
      case DEF_CFA_OFFSET -> row.cfaOffset = in.uleb();
      case DEF_CFA_OFFSET_SF -> row.cfaOffset = factored(in.sleb());
      case DEF_CFA_EXPRESSION -> row.cfaExpression = Expression.read(in);
      case RESTORE_EXTENDED -> restore(nextRegister());
      default -> {
        int register = nextRegister();
        set(register, readRecovery(opcode, register));
      }
    }
  }

  private Recovery readRecovery(int opcode, int register) {
    return switch (opcode) {
      case UNDEFINED -> Recovery.UNDEFINED;
      case SAME_VALUE -> Recovery.value(register, 0);
      case REGISTER -> Recovery.value(nextRegister(), 0);
      case OFFSET_EXTENDED -> Recovery.storedAtCfa(factored(in.uleb()));
      case OFFSET_EXTENDED_SF -> Recovery.storedAtCfa(factored(in.sleb()));
      case GNU_NEGATIVE_OFFSET_EXTENDED -> Recovery.storedAtCfa(factored(-in.uleb()));
      case VAL_OFFSET -> Recovery.value(Recovery.CFA, factored(in.uleb()));
      case VAL_OFFSET_SF -> Recovery.value(Recovery.CFA, factored(in.sleb()));
      case EXPRESSION -> Recovery.storedAt(Expression.read(in));
      case VAL_EXPRESSION -> Recovery.value(Expression.read(in));
      default -> throw new MalformedElfException("unknown CFA instruction");
    };
  }

  private void advance(long units) {
    location += units * cie.codeAlignment();
  }

  private long factored(long units) {
    return units * cie.dataAlignment();
  }

  private void defineCfa(int register, long offset) {
    row.cfaRegister = register;
    row.cfaOffset = offset;
    row.cfaExpression = null;
  }

  /** Registers that the architecture does not track, such as vector ones, are left out. */
  private void set(int register, Recovery recovery) {
    if (register < row.registers.length) {
      row.registers[register] = recovery;
    }
  }

  private void restore(int register) {
    if (register < row.registers.length) {
      row.registers[register] = initial.registers[register];
    }
  }

  private void rememberState() {
    if (remembered.size() == MAX_REMEMBERED) {
      throw new MalformedElfException("too many remembered states");
    }
    remembered.add(row.copy());
  }

  private void restoreState() {
    if (remembered.isEmpty()) {
      throw new MalformedElfException("no state to restore");
    }
    row = remembered.removeLast();
  }

  private int nextRegister() {
    return register(in.uleb());
  }

  private static int register(long number) {
    if (number < 0 || number > Integer.MAX_VALUE) {
      throw new MalformedElfException("impossible register");
    }
    return (int) number;
  }
}
