package dev.jfathom.hotspot.code;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.MetadataLayout;
import dev.jfathom.hotspot.layout.NMethodLayout;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.meta.CompressedInts;
import dev.jfathom.hotspot.meta.JavaMethod;
import dev.jfathom.hotspot.meta.Methods;
import dev.jfathom.hotspot.meta.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * A compiled method's PcDescs, sorted by pc. Each has a chain of scopes, from the innermost inlined
 * method to the compiled one (debugInfoRec.cpp). Every safepoint has a PcDesc. The code between
 * safepoints has them only if {@code DebugNonSafepoints} was on when the method was compiled.
 */
public final class DebugInfo {
  public static final int NO_SCOPE = 0;

  /** The bytecode index of the code that enters a method, and takes its lock if it has one. */
  public static final int METHOD_ENTRY = -1;

  /**
   * The most safepoints that a method is assumed to have. No method that a compiler accepts has
   * nearly as many.
   */
  public static final int MAX_SAFEPOINTS = 1 << 14;

  private static final int MAX_PC_DESCS = 1 << 20;

  /**
   * One method of a chain.
   *
   * @param caller the next scope outwards, or {@link #NO_SCOPE}
   */
  public record Scope(int caller, int methodIndex, int bytecodeIndex) {}

  private enum Coverage {
    NOT_READ,
    SAFEPOINTS,
    ALL_CODE
  }

  private final MemoryReader memory;
  private final VmLayout vm;
  private final Methods methods;
  private final NMethodLayout.Tables tables;
  private final long codeStart;
  private final IntObjectHashMap<JavaMethod> methodsByIndex = new IntObjectHashMap<>(2);
  private Coverage coverage = Coverage.NOT_READ;

  DebugInfo(
      MemoryReader memory,
      VmLayout vm,
      Methods methods,
      NMethodLayout.Tables tables,
      long codeStart) {
    this.memory = memory;
    this.vm = vm;
    this.methods = methods;
    this.tables = tables;
    this.codeStart = codeStart;
  }

  /** The number of PcDescs, with the sentinels at both ends, which have no scope. */
  public int size() {
    long count = (tables.pcDescsEnd() - tables.pcDescs()) / vm.nmethod().pcDescSize;
    return Math.clamp(count, 0, MAX_PC_DESCS);
  }

  public long pc(int pcDesc) {
    return codeStart + vm.nmethod().pcDescOffset.readInt(memory, addressOf(pcDesc));
  }

  public int innermostScope(int pcDesc) {
    return vm.nmethod().pcDescScope.readInt(memory, addressOf(pcDesc));
  }

  public Scope scope(int offset) {
    return scope(streamAt(offset));
  }

  /** The address of a scope's Method; 0 if the index is not valid. */
  public long methodAddress(int index) {
    return index > 0 ? memory.word(tables.metadata() + (index - 1L) * memory.wordSize()) : 0;
  }

  /** Null if it cannot be read. */
  public @Nullable JavaMethod method(int index) {
    JavaMethod found = methodsByIndex.get(index);
    if (found == null) {
      found = methods.confirmedAt(methodAddress(index));
      if (found != null) {
        methodsByIndex.put(index, found);
      }
    }
    return found;
  }

  /**
   * Whether there are PcDescs between the safepoints too. The current value of DebugNonSafepoints
   * cannot answer this, since it may have been changed after the method was compiled.
   *
   * @param near where to start looking for one, so that little else has to be read
   */
  public boolean coversAllCode(long near) {
    if (coverage != Coverage.NOT_READ) {
      return coverage == Coverage.ALL_CODE;
    }
    int failures = memory.failures();
    int count = size();
    int first = firstFrom(near + 1);
    for (int i = 0; i < Math.min(count, MAX_SAFEPOINTS); i++) {
      boolean found = cannotBeSafepoint(innermostScope((first + i) % count));
      if (memory.failures() != failures) {
        return false;
      }
      if (found) {
        coverage = Coverage.ALL_CODE;
        return true;
      }
    }
    coverage = Coverage.SAFEPOINTS;
    return false;
  }

  /** The address of the scope data. A scope is identified by its offset from there. */
  long scopes() {
    return tables.scopes();
  }

  /** The first PcDesc at or after a pc; {@link #size()} if there is none. */
  int firstFrom(long pc) {
    int low = 0;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (pc(middle) < pc) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Only a safepoint's PcDesc lists the local variables and operands, which deoptimisation needs.
   */
  private boolean cannotBeSafepoint(int offset) {
    if (offset == NO_SCOPE) {
      return false;
    }
    CompressedInts stream = streamAt(offset);
    Scope scope = scope(stream);
    int locals = stream.next();
    int operands = stream.next();
    JavaMethod method = locals == 0 && operands == 0 ? method(scope.methodIndex()) : null;
    if (method == null || method.isNative()) {
      return false;
    }
    MetadataLayout layout = vm.metadata();
    long constMethod = layout.constMethod.read(memory, methodAddress(scope.methodIndex()));
    boolean hasLocals = layout.maxLocals.read(memory, constMethod) > 0;
    long bytecode = constMethod + layout.constMethodSize + scope.bytecodeIndex();
    return hasLocals
        || (scope.bytecodeIndex() != METHOD_ENTRY && Opcodes.computes(memory.u8(bytecode)));
  }

  private CompressedInts streamAt(int scope) {
    return new CompressedInts(memory, vm.metadata(), tables.scopes() + scope);
  }

  private static Scope scope(CompressedInts stream) {
    return new Scope(stream.next(), stream.next(), stream.next() + METHOD_ENTRY);
  }

  private long addressOf(int pcDesc) {
    return tables.pcDescs() + (long) pcDesc * vm.nmethod().pcDescSize;
  }
}
