package dev.jfathom.elf;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.cfi.RuleExecutor;
import dev.jfathom.elf.cfi.UnwindRule;
import dev.jfathom.elf.loaded.NativeCode;

/**
 * Finds the link register of a waiting thread, for which the kernel reports only pc and sp. A leaf
 * function never saves it, but its caller has saved its own:
 *
 * <pre>
 * outer   bl middle     the address after this is on the stack, and so tells what middle is
 * middle  bl leaf       the address after this is in the link register
 * leaf    svc
 * </pre>
 *
 * <p>A call in middle is accepted if unwinding from it gives the same return address that was found
 * on the stack.
 */
final class LinkFinder {
  /**
   * How many words above a frame's sp are searched. The saved registers can lie above large local
   * buffers.
   */
  private static final int SCAN_WORDS = 1024;

  private static final int MAX_REMEMBERED = 256;
  private static final long NOT_ASKED = -1;

  private final NativeCode code;
  private final Architecture cpu;
  private final SiteCache sites;
  private final TablelessRules tableless;
  private final RuleExecutor executor;
  private final Registers leaf;
  private final Registers middle;
  private final Registers outer;

  LinkFinder(NativeCode code, SiteCache sites, TablelessRules tableless) {
    this.code = code;
    this.sites = sites;
    this.tableless = tableless;
    cpu = code.architecture();
    executor = new RuleExecutor(cpu);
    leaf = new Registers(cpu);
    middle = new Registers(cpu);
    outer = new Registers(cpu);
  }

  /**
   * Sets the frame's link register if it can be found. Otherwise it may set the cursor's landmark.
   */
  void fillIn(Site site, UnwindRule rule, Cursor cursor) {
    StackSnapshot snapshot = cursor.snapshot();
    leaf.copyFrom(cursor.frame());
    leaf.set(cpu.linkRegister(), 0);
    if (executor.execute(rule, leaf, snapshot, middle) != null) {
      return;
    }
    for (long word = 0; word < SCAN_WORDS; word++) {
      long slot = middle.sp() + word * cpu.wordSize();
      long address = cursor.codeAddress(snapshot.word(slot));
      if (code.moduleAt(address) == null) {
        continue;
      }
      long call = callSuggestedBy(site, address);
      if (call != 0 && returnsTo(call, slot, snapshot)) {
        cursor.frame().set(cpu.linkRegister(), call);
        return;
      }
      if (marksOuterFrame(address, slot, cursor)) {
        return;
      }
    }
  }

  private long callSuggestedBy(Site site, long returnAddress) {
    LongLongHashMap known = site.callsByReturnAddress;
    if (known == null || known.size() >= MAX_REMEMBERED) {
      known = new LongLongHashMap();
      site.callsByReturnAddress = known;
    }
    long call = known.getOrDefault(returnAddress, NOT_ASKED);
    if (call == NOT_ASKED) {
      long function = cpu.calledFunction(code.memory(), returnAddress);
      long callee = site.functionStart();
      call = function == 0 || callee == 0 ? 0 : tableless.firstCall(function, callee);
      known.put(returnAddress, call);
    }
    return call;
  }

  private boolean returnsTo(long call, long slot, StackSnapshot snapshot) {
    Site site = sites.at(call, true);
    middle.setPc(call);
    middle.setFp(slot - cpu.wordSize());
    return site != null
        && site.rule != null
        && executor.execute(site.rule, middle, snapshot, outer) == null
        && outer.pc() == snapshot.word(slot);
  }

  /**
   * If middle was called through a pointer, it cannot be identified, but the fp that it saved still
   * locates outer's frame. The walk can continue from there, with a gap.
   */
  private boolean marksOuterFrame(long address, long slot, Cursor cursor) {
    long fp = cursor.snapshot().word(slot - cpu.wordSize());
    Site site = fp > slot && cursor.snapshot().holds(fp) ? sites.at(address, true) : null;
    long fromSp = site == null ? Expression.UNKNOWN : tableless.framePointerOf(site, address);
    long sp = fp - Expression.offset(fromSp, 0);
    if (fromSp == Expression.UNKNOWN || sp <= slot) {
      return false;
    }
    Registers landmark = cursor.landmark();
    if (landmark.sp() == 0 || sp < landmark.sp()) {
      landmark.clear();
      landmark.setPc(address);
      landmark.setSp(sp);
      landmark.setFp(fp);
    }
    return true;
  }
}
