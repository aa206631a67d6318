package dev.jfathom.elf.cfi;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Serialises an unwind rule, so that it can be used without the table that it came from. */
public final class RuleCodec {
  private static final List<UnwindRule.Kind> KINDS = List.of(UnwindRule.Kind.values());

  private RuleCodec() {}

  public static void write(UnwindRule rule, DataOutput out) throws IOException {
    write(rule.cfa, out);
    write(rule.returnAddress, out);
    out.writeByte(rule.restores.length);
    for (UnwindRule.Restore restore : rule.restores) {
      out.writeByte(restore.register());
      write(restore.recovery(), out);
    }
    out.writeByte(KINDS.indexOf(rule.kind));
  }

  /** The input is untrusted: what is returned is safe to execute. */
  public static UnwindRule read(DataInput in, Architecture architecture) throws IOException {
    Recovery cfa = readRecovery(in, architecture);
    Recovery returnAddress = readRecovery(in, architecture);
    List<UnwindRule.Restore> restores = new ArrayList<>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      int register = in.readUnsignedByte();
      if (register >= architecture.registerCount()) {
        throw new IOException("a rule restores a register that does not exist");
      }
      restores.add(new UnwindRule.Restore(register, readRecovery(in, architecture)));
    }
    int kind = in.readUnsignedByte();
    if (kind >= KINDS.size()) {
      throw new IOException("a rule of an unknown kind");
    }
    return new UnwindRule(cfa, returnAddress, restores, KINDS.get(kind));
  }

  private static void write(Recovery recovery, DataOutput out) throws IOException {
    out.writeInt(recovery.base());
    out.writeLong(recovery.offset());
    out.writeBoolean(recovery.stored());
    Expression expression = recovery.expression();
    out.writeBoolean(expression != null);
    if (expression != null) {
      ByteReader code = expression.rewind();
      out.writeByte(expression.size());
      out.write(code.take(expression.size()).toArray());
    }
  }

  private static Recovery readRecovery(DataInput in, Architecture architecture) throws IOException {
    int base = in.readInt();
    long offset = in.readLong();
    boolean stored = in.readBoolean();
    if (!in.readBoolean()) {
      return new Recovery(base, offset, null, stored);
    }
    byte[] code = new byte[in.readUnsignedByte()];
    in.readFully(code);
    return new Recovery(
        base, offset, new Expression(ByteRange.of(code, architecture.wordSize())), stored);
  }
}
