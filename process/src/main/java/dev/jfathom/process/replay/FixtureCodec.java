package dev.jfathom.process.replay;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.elf.cfi.RuleCodec;
import dev.jfathom.elf.cfi.UnwindRule;
import dev.jfathom.elf.symbols.Symbol;
import dev.jfathom.process.replay.CodeExcerpt.Facts;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Fixtures as bytes. Each list starts with its length. A line of memory is stored where it first
 * occurs and referred to by number after that, so fixtures of one process share the VM's tables.
 *
 * <pre>
 * fixture: | name | CPU | registers | landmark | stack start | stack | saved | lines | code |
 * code:    | mappings | facts | symbols |
 * line:    | address | number | content, if the number is new |
 * </pre>
 */
final class FixtureCodec {
  private static final int MAX_FIXTURES = 64;
  private static final int MAX_LIST = 16_384;
  private static final int MAX_BYTES = 16 << 20;

  private FixtureCodec() {}

  static void write(List<Fixture> fixtures, DataOutputStream out) throws IOException {
    Map<ByteBuffer, Integer> lineNumbers = new HashMap<>();
    out.writeInt(limited(fixtures.size(), MAX_FIXTURES, "fixtures"));
    for (Fixture fixture : fixtures) {
      out.writeUTF(fixture.name);
      out.writeUTF(fixture.architecture().cpuName());
      writeRegisters(fixture.registers, out);
      writeRegisters(fixture.landmark, out);
      out.writeLong(fixture.stackStart);
      writeBytes(fixture.stack, out);
      writeBytes(fixture.saved, out);
      writeMemory(fixture.memory(), lineNumbers, out);
      writeCode(fixture.code(), out);
    }
  }

  static List<Fixture> read(DataInputStream in) throws IOException {
    List<byte[]> lines = new ArrayList<>();
    List<Fixture> fixtures = new ArrayList<>();
    for (int left = limited(in.readInt(), MAX_FIXTURES, "fixtures"); left > 0; left--) {
      String name = in.readUTF();
      Architecture cpu =
          Architectures.named(in.readUTF()).orElseThrow(() -> new IOException("an unknown CPU"));
      fixtures.add(
          new Fixture(
              name,
              readRegisters(cpu, in),
              readRegisters(cpu, in),
              in.readLong(),
              readBytes(in),
              readBytes(in),
              readMemory(lines, in),
              readCode(cpu, in)));
    }
    return fixtures;
  }

  private static void writeRegisters(Registers registers, DataOutputStream out) throws IOException {
    for (int register = 0; register < registers.architecture().registerCount(); register++) {
      out.writeBoolean(registers.has(register));
      out.writeLong(registers.get(register));
    }
  }

  private static Registers readRegisters(Architecture cpu, DataInputStream in) throws IOException {
    Registers registers = new Registers(cpu);
    for (int register = 0; register < cpu.registerCount(); register++) {
      boolean known = in.readBoolean();
      long value = in.readLong();
      if (known) {
        registers.set(register, value);
      }
    }
    return registers;
  }

  private static void writeMemory(
      MemoryExcerpt memory, Map<ByteBuffer, Integer> numbers, DataOutputStream out)
      throws IOException {
    long[] addresses = memory.addresses();
    writeLength(addresses.length, out);
    for (long address : addresses) {
      byte[] line = memory.line(address);
      int next = numbers.size();
      int number = numbers.computeIfAbsent(ByteBuffer.wrap(line), _ -> next);
      out.writeLong(address);
      out.writeInt(number);
      if (number == next) {
        writeBytes(line, out);
      }
    }
  }

  private static MemoryExcerpt readMemory(List<byte[]> lines, DataInputStream in)
      throws IOException {
    MemoryExcerpt memory = new MemoryExcerpt();
    for (int left = readLength(in); left > 0; left--) {
      long address = in.readLong();
      int number = limited(in.readInt(), lines.size(), "lines before a reference");
      if (number == lines.size()) {
        lines.add(readBytes(in));
      }
      byte[] line = lines.get(number);
      if (line.length != 0 && line.length != MemoryExcerpt.LINE_SIZE) {
        throw new IOException("a line of memory has the wrong size");
      }
      memory.put(address, line);
    }
    return memory;
  }

  private static void writeCode(CodeExcerpt code, DataOutputStream out) throws IOException {
    writeLength(code.mappings.size(), out);
    for (Mapping mapping : code.mappings) {
      out.writeLong(mapping.start());
      out.writeLong(mapping.end());
      out.writeLong(mapping.fileOffset());
      out.writeLong(mapping.inode());
      out.writeUTF(mapping.path());
    }
    writeLength(code.facts.size(), out);
    for (Map.Entry<Long, Facts> entry : code.facts.entrySet()) {
      out.writeLong(entry.getKey());
      writeFacts(entry.getValue(), out);
    }
    writeLength(code.addresses.size(), out);
    for (Map.Entry<String, Long> entry : code.addresses.entrySet()) {
      out.writeUTF(entry.getKey());
      out.writeLong(entry.getValue());
    }
  }

  private static CodeExcerpt readCode(Architecture cpu, DataInputStream in) throws IOException {
    CodeExcerpt code = new CodeExcerpt();
    for (int left = readLength(in); left > 0; left--) {
      code.mappings.add(
          new Mapping(
              in.readLong(), in.readLong(), true, in.readLong(), in.readLong(), in.readUTF()));
    }
    for (int left = readLength(in); left > 0; left--) {
      code.facts.put(in.readLong(), readFacts(cpu, in));
    }
    for (int left = readLength(in); left > 0; left--) {
      code.addresses.put(in.readUTF(), in.readLong());
    }
    return code;
  }

  private static void writeFacts(Facts facts, DataOutputStream out) throws IOException {
    Symbol symbol = facts.symbol();
    out.writeBoolean(symbol != null);
    if (symbol != null) {
      out.writeUTF(symbol.name());
      out.writeLong(symbol.address());
      out.writeBoolean(symbol.pltEntry());
    }
    UnwindRule rule = facts.rule();
    out.writeBoolean(rule != null);
    if (rule != null) {
      RuleCodec.write(rule, out);
    }
    out.writeBoolean(facts.trampoline());
    out.writeBoolean(facts.entryCode());
  }

  private static Facts readFacts(Architecture cpu, DataInputStream in) throws IOException {
    return new Facts(
        in.readBoolean() ? new Symbol(in.readUTF(), in.readLong(), in.readBoolean()) : null,
        in.readBoolean() ? RuleCodec.read(in, cpu) : null,
        in.readBoolean(),
        in.readBoolean());
  }

  private static void writeBytes(byte[] bytes, DataOutputStream out) throws IOException {
    out.writeInt(limited(bytes.length, MAX_BYTES, "bytes in one part"));
    out.write(bytes);
  }

  private static byte[] readBytes(DataInputStream in) throws IOException {
    byte[] bytes = new byte[limited(in.readInt(), MAX_BYTES, "bytes in one part")];
    in.readFully(bytes);
    return bytes;
  }

  private static void writeLength(int length, DataOutputStream out) throws IOException {
    out.writeInt(limited(length, MAX_LIST, "entries in a list"));
  }

  private static int readLength(DataInputStream in) throws IOException {
    return limited(in.readInt(), MAX_LIST, "entries in a list");
  }

  private static int limited(int count, int limit, String what) throws IOException {
    if (Integer.compareUnsigned(count, limit) > 0) {
      throw new IOException("more than " + limit + " " + what);
    }
    return count;
  }
}
