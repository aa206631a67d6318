package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.MetadataLayout;
import dev.jfathom.hotspot.meta.Opcodes;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One method's bytecodes, and how control passes between them unless an exception is thrown. */
final class Bytecodes {
  private final ByteBuffer code;
  private final long pool;
  private final int[] returns;
  private final int[] invokes;
  private final Edges successors;
  private final Edges predecessors;

  private Bytecodes(ByteBuffer code, long pool, int[] returns, int[] invokes, IntArrayList edges) {
    this.code = code;
    this.pool = pool;
    this.returns = returns;
    this.invokes = invokes;
    successors = new Edges(edges, size(), true);
    predecessors = new Edges(edges, size(), false);
  }

  /** Null if they cannot be read, or have a subroutine, a breakpoint or too many branches. */
  static @Nullable Bytecodes read(MemoryReader memory, MetadataLayout layout, long method) {
    long constMethod = layout.constMethod.read(memory, method);
    int size = layout.codeSize.readInt(memory, constMethod) & 0xffff;
    byte[] bytes = memory.bytes(constMethod + layout.constMethodSize, size);
    if (bytes == null || size == 0) {
      return null;
    }
    ByteBuffer code = ByteBuffer.wrap(bytes);
    IntArrayList returns = new IntArrayList();
    IntArrayList invokes = new IntArrayList();
    IntArrayList edges = new IntArrayList(size);
    IntArrayList targets = new IntArrayList();
    int index = 0;
    while (index < size) {
      int opcode = Opcodes.standard(bytes[index] & 0xff);
      targets.elementsCount = 0;
      int length = decode(code, index, targets);
      if (length == 0) {
        return null;
      }
      for (int i = 0; i < targets.size(); i++) {
        if (targets.get(i) < 0 || targets.get(i) >= size) {
          return null;
        }
        edges.add(Edges.edge(index, targets.get(i)));
      }
      if (Opcodes.isReturn(opcode)) {
        returns.add(index);
      } else if (Opcodes.isInvoke(opcode)) {
        invokes.add(index);
      }
      index += length;
    }
    if (edges.size() > Edges.LIMIT) {
      return null;
    }
    long pool = layout.constants.read(memory, constMethod);
    return new Bytecodes(code, pool, returns.toArray(), invokes.toArray(), edges);
  }

  int size() {
    return code.limit();
  }

  /** As in the class file. An index outside the method gives a nop. */
  int opcode(int index) {
    return index < size() ? Opcodes.standard(code.get(index) & 0xff) : 0;
  }

  /** An invoke's index into the pool's cache, which the VM stores with the low byte first. */
  int cacheIndex(int invoke) {
    return invoke + 2 < size() ? Character.reverseBytes(code.getChar(invoke + 1)) : 0;
  }

  long pool() {
    return pool;
  }

  int[] returns() {
    return returns;
  }

  int[] invokes() {
    return invokes;
  }

  Edges successors() {
    return successors;
  }

  Edges predecessors() {
    return predecessors;
  }

  /** Adds the bytecodes that can follow one, and returns its length; 0 if it is not valid. */
  private static int decode(ByteBuffer code, int index, IntArrayList targets) {
    int opcode = Opcodes.standard(code.get(index) & 0xff);
    if (opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH) {
      return decodeSwitch(code, index, opcode == Opcodes.TABLESWITCH, targets);
    }
    int length = Opcodes.length(code.get(index) & 0xff);
    if (opcode == Opcodes.WIDE && index + 1 < code.limit()) {
      length = (code.get(index + 1) & 0xff) == Opcodes.IINC ? 6 : 4;
    }
    if (length == 0 || index + length > code.limit()) {
      return 0;
    }
    if (opcode == Opcodes.GOTO_W) {
      targets.add(index + code.getInt(index + 1));
    } else if (Opcodes.isBranch(opcode)) {
      targets.add(index + code.getShort(index + 1));
    }
    boolean leaves = Opcodes.isReturn(opcode) || opcode == Opcodes.ATHROW;
    if (!leaves && opcode != Opcodes.GOTO && opcode != Opcodes.GOTO_W) {
      targets.add(index + length);
    }
    return length;
  }

  /** After padding: the default offset, then low, high and offsets, or a count and pairs. */
  private static int decodeSwitch(
      ByteBuffer code, int index, boolean isTable, IntArrayList targets) {
    int start = (index + Integer.BYTES) & -Integer.BYTES;
    int header = (isTable ? 3 : 2) * Integer.BYTES;
    if (start + header > code.limit()) {
      return 0;
    }
    long first = code.getInt(start + Integer.BYTES);
    long cases = isTable ? code.getInt(start + 2 * Integer.BYTES) - first + 1 : first;
    int stride = (isTable ? 1 : 2) * Integer.BYTES;
    long end = start + header + cases * stride;
    if (cases < 0 || end > code.limit()) {
      return 0;
    }
    targets.add(index + code.getInt(start));
    for (int at = start + 3 * Integer.BYTES; at < end; at += stride) {
      targets.add(index + code.getInt(at));
    }
    return (int) end - index;
  }
}
