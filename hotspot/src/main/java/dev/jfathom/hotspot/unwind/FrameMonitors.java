package dev.jfathom.hotspot.unwind;

import static dev.jfathom.hotspot.unwind.FrameConventions.METHOD_SLOT;

import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.code.CodeBlob;
import dev.jfathom.hotspot.code.CodeCache;
import dev.jfathom.hotspot.code.NMethod;
import dev.jfathom.hotspot.code.ScopeMonitors;
import dev.jfathom.hotspot.code.ScopeMonitors.Place;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.layout.MetadataLayout;
import dev.jfathom.hotspot.layout.StateLayout;
import dev.jfathom.hotspot.lock.LockObjects;
import dev.jfathom.hotspot.lock.WrapperMonitors;
import dev.jfathom.hotspot.meta.JavaMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Finds the monitors and native methods in the Java frames of the walk that has just finished. */
public final class FrameMonitors {
  private static final int MAX_MONITORS = 256;
  private static final String SAFEPOINT_BLOB = "SafepointBlob";

  private final Sites sites;
  private final CodeCache codeCache;
  private final FrameConventions conventions;
  private final LockObjects locks;
  private final MemoryReader memory;
  private final JavaHeap heap;
  private final StateLayout layout;
  private final ScopeMonitors scopes;
  private final WrapperMonitors wrappers;

  FrameMonitors(
      Sites sites,
      CodeCache codeCache,
      FrameConventions conventions,
      MetadataLayout metadata,
      LockObjects locks) {
    this.sites = sites;
    this.codeCache = codeCache;
    this.conventions = conventions;
    this.locks = locks;
    memory = locks.memory();
    heap = locks.heap();
    layout = locks.layout();
    wrappers = new WrapperMonitors(locks, metadata);
    scopes = new ScopeMonitors(memory, metadata);
  }

  /** Whether a frame that is not inlined is that of a method with no bytecodes. */
  public boolean isNativeMethod(StackSnapshot snapshot, Positions positions, int frame) {
    if (siteOf(positions, frame) instanceof InterpretedSite site) {
      JavaMethod method = site.methods().at(slot(snapshot, positions.fp(frame), METHOD_SLOT));
      return method != null && method.isNative();
    }
    NMethod nmethod = nmethodOf(positions, frame);
    return nmethod != null && nmethod.isNativeWrapper();
  }

  /**
   * The monitors of one frame on the stack, which is reported as those from {@code first} to {@code
   * host}: a list for each, or no list at all.
   *
   * @param isHeld asked about each candidate where compiled code was stopped between safepoints
   */
  public List<List<LockObject>> of(
      StackSnapshot snapshot, Positions positions, int first, int host, LongPredicate isHeld) {
    Site site = positions.sp(host) == 0 ? null : siteOf(positions, host);
    if (site instanceof InterpretedSite) {
      return List.of(ofInterpreted(snapshot, positions.sp(host), positions.fp(host)));
    }
    CodeBlob blob = site == null ? null : blobOf(positions, host);
    NMethod nmethod = blob == null ? null : blob.nmethod();
    if (blob == null || nmethod == null) {
      return List.of();
    }
    long sp = positions.sp(host);
    if (nmethod.isNativeWrapper()) {
      long object = wrappers.objectOf(nmethod.methodAddress(), snapshot, sp, blob.frameBytes());
      boolean isLocked = object != 0 && (positions.atReturnAddress(host) || isHeld.test(object));
      return isLocked
          ? fitted(List.of(List.of(locks.describe(object))), host - first + 1)
          : List.of();
    }
    long pc = positions.pc(host);
    if (site instanceof DeoptimizedSite deoptimized) {
      pc = snapshot.word(sp + deoptimized.originalPcOffset());
      site = deoptimized.original(pc);
    }
    long instruction = positions.atReturnAddress(host) ? pc - 1 : pc;
    ToLongFunction<Place> objects = place -> objectAt(place, nmethod, snapshot, positions, first);
    if (site instanceof CallSite) {
      return fitted(
          describe(scopes.at(nmethod, instruction), objects, _ -> true), host - first + 1);
    }
    // Between safepoints, an object may be at the location that either of them names. Try both.
    List<List<LockObject>> best = List.of();
    for (List<List<Place>> safepoint : scopes.around(nmethod, instruction)) {
      List<List<LockObject>> held = describe(safepoint, objects, isHeld);
      best = count(held) > count(best) ? held : best;
    }
    return fitted(best, host - first + 1);
  }

  private List<List<LockObject>> describe(
      List<List<Place>> byScope, ToLongFunction<Place> objects, LongPredicate isHeld) {
    return byScope.stream()
        .map(places ->
            places.stream().mapToLong(objects).filter(isHeld).mapToObj(locks::describe).toList())
        .toList();
  }

  private static int count(List<List<LockObject>> byScope) {
    return byScope.stream().mapToInt(List::size).sum();
  }

  /**
   * Assigns the monitors of scopes to frames. Between safepoints there can be more or fewer known
   * frames than the nearby safepoint has scopes. They are matched from the outermost inwards, and
   * the innermost frame gets the rest.
   */
  private static List<List<LockObject>> fitted(List<List<LockObject>> byScope, int frames) {
    int extra = byScope.size() - frames;
    List<List<LockObject>> byFrame = new ArrayList<>();
    byFrame.add(byScope.stream().limit(Math.max(0, extra + 1)).flatMap(List::stream).toList());
    for (int frame = 1; frame < frames; frame++) {
      byFrame.add(frame + extra < 0 ? List.of() : byScope.get(frame + extra));
    }
    return byFrame;
  }

  private List<LockObject> ofInterpreted(StackSnapshot snapshot, long sp, long fp) {
    long end = fp + (long) conventions.monitorsSlot() * memory.wordSize();
    long newest = snapshot.word(end);
    // From 22 on, the slot holds an offset in words from fp.
    newest = newest < 0 ? fp + newest * memory.wordSize() : newest;
    if (newest < sp || end - newest > (long) MAX_MONITORS * layout.objectLockSize) {
      return List.of();
    }
    List<LockObject> objects = new ArrayList<>();
    for (long lock = newest; lock < end; lock += layout.objectLockSize) {
      long reference = snapshot.word(lock + layout.objectLockObject);
      if (reference != 0) {
        objects.add(locks.describe(heap.locked(reference)));
      }
    }
    return objects;
  }

  private long objectAt(
      Place place, NMethod nmethod, StackSnapshot snapshot, Positions positions, int frame) {
    return switch (place) {
      case ScopeMonitors.InFrame(int offset, boolean compressed) ->
          object(snapshot.word(positions.sp(frame) + offset), compressed);
      case ScopeMonitors.InRegister(int number, boolean compressed) ->
          object(register(number, snapshot, positions, frame), compressed);
      case ScopeMonitors.Constant(int index) -> {
        long table = nmethod.blob() + layout.constantObjectsOffset.read(memory, nmethod.blob());
        yield heap.locked(memory.word(table + (long) index * memory.wordSize()));
      }
      case ScopeMonitors.Unknown() -> 0;
    };
  }

  private long object(long reference, boolean compressed) {
    return heap.locked(compressed ? heap.expand((int) reference) : reference);
  }

  /** Across a call only fp keeps its value; a safepoint's handler saves all the registers. */
  private long register(int number, StackSnapshot snapshot, Positions positions, int frame) {
    int register = conventions.cpu().registerNumbered(number);
    if (register == conventions.cpu().fpRegister()) {
      return positions.fp(frame);
    }
    if (!positions.atReturnAddress(frame)) {
      return frame == 0 ? snapshot.registers().get(register) : 0;
    }
    CodeBlob callee = frame == 0 ? null : blobOf(positions, frame - 1);
    return callee != null && callee.name().equals(SAFEPOINT_BLOB)
        ? slot(snapshot, positions.sp(frame), conventions.savedRegisterSlot(number))
        : 0;
  }

  private @Nullable Site siteOf(Positions positions, int frame) {
    Site site = sites.at(positions.pc(frame), positions.atReturnAddress(frame));
    // It has reported a frame, so it was not frameless.
    return site instanceof FramelessSite frameless ? frameless.inFrame() : site;
  }

  private @Nullable CodeBlob blobOf(Positions positions, int frame) {
    return codeCache.blobAt(positions.pc(frame) - (positions.atReturnAddress(frame) ? 1 : 0));
  }

  private @Nullable NMethod nmethodOf(Positions positions, int frame) {
    CodeBlob blob = blobOf(positions, frame);
    return blob == null ? null : blob.nmethod();
  }

  private long slot(StackSnapshot snapshot, long base, int slot) {
    return snapshot.word(base + (long) slot * memory.wordSize());
  }
}
