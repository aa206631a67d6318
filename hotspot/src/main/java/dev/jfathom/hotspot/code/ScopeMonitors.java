package dev.jfathom.hotspot.code;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.MetadataLayout;
import dev.jfathom.hotspot.meta.CompressedInts;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads where a compiled frame keeps the objects that it has locked (debugInfo.cpp).
 *
 * <pre>
 * scope     caller, method, bytecode, locals, expressions, monitors: all but two are offsets
 * monitors  their number, then for each: where its lock is, its object, whether it is eliminated
 * </pre>
 */
public record ScopeMonitors(MemoryReader memory, MetadataLayout layout) {
  /** Where an object is. */
  public sealed interface Place {}

  /** In a register, by the number that instructions use for it. */
  public record InRegister(int number, boolean compressed) implements Place {}

  public record InFrame(int bytesAboveSp, boolean compressed) implements Place {}

  /** In the compiled method's own table, counted from 0. */
  public record Constant(int index) implements Place {}

  /** Described in a way that is not known. */
  public record Unknown() implements Place {}

  private static final int FIELDS_BEFORE_MONITORS = 4;
  private static final int MAX_MONITORS = 256;

  /** The most PcDescs that are passed over in search of a safepoint. */
  private static final int MAX_SKIPPED = 2048;

  // The kinds of value. An object that was never allocated is referred to by an id.
  private static final int LOCATION = 0;
  private static final int CONSTANT_OBJECT = 2;
  private static final int OBJECT_ID = 6;

  // A location: | offset in units of 4 bytes, or register | in a register: 1 | type: 4 |
  private static final int TYPE_MASK = 0xf;
  private static final int IN_REGISTER = 0x10;
  private static final int OFFSET_SHIFT = 5;
  private static final int WHOLE_REFERENCE = 2;

  /** A location numbers registers in halves, so each register counts as two. */
  private static final int SLOTS_PER_REGISTER = 2;

  /**
   * For each frame at an instruction, innermost first: its monitors, the newest first. Those that
   * the compiler has eliminated are not held, and are left out.
   */
  public List<List<Place>> at(NMethod nmethod, long instructionAddress) {
    return of(nmethod, nmethod.scopeAt(instructionAddress));
  }

  /**
   * The monitors, as {@link #at} gives them, of the two safepoints that are nearest to an
   * instruction: first the one after it, then the one at or before it. Only a safepoint's PcDesc
   * lists monitors.
   */
  public List<List<List<Place>>> around(NMethod nmethod, long instructionAddress) {
    int next = nmethod.debugInfo().firstFrom(instructionAddress + 1);
    return List.of(
        of(nmethod, safepointFrom(nmethod, next, 1)),
        of(nmethod, safepointFrom(nmethod, next - 1, -1)));
  }

  /** The innermost scope of the first safepoint in one direction, or NO_SCOPE. */
  private int safepointFrom(NMethod nmethod, int start, int step) {
    DebugInfo info = nmethod.debugInfo();
    int end =
        step > 0 ? Math.min(info.size(), start + MAX_SKIPPED) : Math.max(-1, start - MAX_SKIPPED);
    for (int i = start; i * step < end * step; i += step) {
      if (listsValues(nmethod, info.innermostScope(i))) {
        return info.innermostScope(i);
      }
    }
    return NMethod.NO_SCOPE;
  }

  /** Whether any scope of a chain has locals, expressions or monitors. */
  private boolean listsValues(NMethod nmethod, int innermostScope) {
    int scope = innermostScope;
    for (int i = 0; scope != NMethod.NO_SCOPE && i < NMethod.MAX_INLINE_DEPTH; i++) {
      CompressedInts stream = new CompressedInts(memory, layout, nmethod.scopes() + scope);
      scope = stream.next();
      stream.next(); // method
      stream.next(); // bytecode
      int locals = stream.next();
      int expressions = stream.next();
      int monitors = stream.next();
      if (locals != 0 || expressions != 0 || monitors != 0) {
        return true;
      }
    }
    return false;
  }

  private List<List<Place>> of(NMethod nmethod, int innermostScope) {
    List<List<Place>> frames = new ArrayList<>();
    int scope = innermostScope;
    while (scope != NMethod.NO_SCOPE && frames.size() < NMethod.MAX_INLINE_DEPTH) {
      CompressedInts stream = new CompressedInts(memory, layout, nmethod.scopes() + scope);
      scope = stream.next();
      for (int i = 0; i < FIELDS_BEFORE_MONITORS; i++) {
        stream.next();
      }
      int monitors = stream.next();
      frames.add(monitors == 0 ? List.of() : read(nmethod.scopes() + monitors));
    }
    return frames;
  }

  private List<Place> read(long address) {
    CompressedInts stream = new CompressedInts(memory, layout, address);
    List<Place> places = new ArrayList<>();
    for (int left = Math.min(stream.next(), MAX_MONITORS); left > 0; left--) {
      stream.next();
      int kind = stream.next();
      int value = stream.next();
      if (kind != LOCATION && kind != CONSTANT_OBJECT && kind != OBJECT_ID) {
        places.add(new Unknown());
        break;
      }
      if (stream.nextByte() == 0 && kind != OBJECT_ID) {
        places.add(kind == LOCATION ? location(value) : new Constant(value - 1));
      }
    }
    return places.reversed();
  }

  private static Place location(int value) {
    boolean compressed = (value & TYPE_MASK) != WHOLE_REFERENCE;
    int offset = value >>> OFFSET_SHIFT;
    return (value & IN_REGISTER) != 0
        ? new InRegister(offset / SLOTS_PER_REGISTER, compressed)
        : new InFrame(offset * Integer.BYTES, compressed);
  }
}
