package dev.jfathom.coreclr.unwind;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.code.Code;
import dev.jfathom.coreclr.code.CodeMap;
import dev.jfathom.coreclr.code.DebugInfo;
import dev.jfathom.coreclr.code.RangeSections;
import dev.jfathom.coreclr.metadata.PortablePdb;
import dev.jfathom.coreclr.type.Method;
import dev.jfathom.pe.UnwindCodes;
import org.jspecify.annotations.Nullable;

/** Makes the site for a pc, and caches it for as long as its code cannot have been freed. */
final class Sites {
  static final FrameRuntime DOTNET = new FrameRuntime(".NET", "dotnet", ".", ".");

  private static final int MAX_CACHED = 1 << 15;
  private static final Routine UNNAMED = Routine.named("[unnamed .NET method]");
  private static final Code.Stub OTHER_STUB = new Code.Stub("runtime stub");

  private final Architecture architecture;
  private final MemoryReader memory;
  private final CodeMap code;
  private final FreedCode freed;
  private final FrameTable frames;

  // Return addresses recur in every walk, while most sampled pcs are seen once. The last cache has
  // the code that can be freed, and a sampled pc is in it with its bits inverted.
  private final LongObjectHashMap<Site> returnSites = new LongObjectHashMap<>();
  private final LongObjectHashMap<Site> sampledSites = new LongObjectHashMap<>();
  private final LongObjectHashMap<Site> untilAdvanced = new LongObjectHashMap<>();

  Sites(
      Architecture architecture,
      MemoryReader memory,
      CodeMap code,
      FreedCode freed,
      FrameTable frames) {
    this.architecture = architecture;
    this.memory = memory;
    this.code = code;
    this.freed = freed;
    this.frames = frames;
  }

  void targetAdvanced() {
    if (!untilAdvanced.isEmpty()) {
      untilAdvanced.release();
    }
  }

  /** Whether a site has been made for an address, which may be that of a call's last byte. */
  boolean isKnown(long address) {
    return returnSites.containsKey(address + 1) || sampledSites.containsKey(address);
  }

  /** Null if there is no code at the pc, or it cannot be read. */
  @Nullable Site at(long pc, boolean isReturnAddress) {
    LongObjectHashMap<Site> cache = isReturnAddress ? returnSites : sampledSites;
    long passingKey = isReturnAddress ? pc : ~pc;
    Site site = cache.get(pc);
    site = site != null ? site : untilAdvanced.get(passingKey);
    if (site != null) {
      return site;
    }
    RangeSections.Section section = code.sections().at(pc);
    Code found = section == null ? OTHER_STUB : code.at(section, pc);
    int failures = memory.failures();
    site = found == null ? null : create(found, section, pc, isReturnAddress);
    if (site == null || memory.failures() != failures || code.sections().isUnreadable()) {
      return null;
    }
    if (cache.size() >= MAX_CACHED) {
      cache.clear();
    }
    if (section != null && section.isPermanent()) {
      cache.put(pc, site);
    } else {
      untilAdvanced.put(passingKey, site);
    }
    return site;
  }

  private @Nullable Site create(
      Code found, RangeSections.@Nullable Section section, long pc, boolean isReturnAddress) {
    boolean followsCall = isReturnAddress && architecture.followsCall(memory, pc);
    if (found instanceof Code.Function function && section != null) {
      CallerRule rule = UnwindCodes.ruleAt(memory, function.range(), pc, followsCall);
      boolean isRepeated = followsCall && callsOwnFunclet(section, function, pc);
      int frame = isRepeated ? Site.NO_FRAME : frameOf(function, followsCall ? pc - 1 : pc);
      long since = section.isPermanent() ? FreedCode.ALWAYS : freed.trustedFrom(function);
      return rule == null ? null : new Site(frame, rule, followsCall, since);
    }
    Routine name = Routine.named(found instanceof Code.Stub stub ? stub.name() : OTHER_STUB.name());
    // Code that is in no section is a stub, or else its section was freed after the sample.
    long since = section == null && freed.refresh() ? Long.MAX_VALUE : FreedCode.ALWAYS;
    return new Site(
        frames.intern(Frame.of(DOTNET, FrameKind.STUB, name)), null, followsCall, since);
  }

  /** A method calls its own finally blocks. The funclet's frame then stands for both. */
  private boolean callsOwnFunclet(RangeSections.Section section, Code.Function caller, long pc) {
    long target = architecture.calledFunction(memory, pc);
    return target > caller.start()
        && target < section.end()
        && code.at(section, target) instanceof Code.Function called
        && called.start() == caller.start();
  }

  private int frameOf(Code.Function function, long instruction) {
    Method method = function.method();
    if (method == null) {
      return frames.intern(Frame.of(DOTNET, function.tier(), UNNAMED));
    }
    Frame frame =
        Frame.of(DOTNET, method.isStub() ? FrameKind.STUB : function.tier(), method.routine());
    int failures = memory.failures();
    Frame placed = placed(frame, method, function, instruction);
    boolean isSound = memory.failures() == failures;
    // A core file may lack the debug information, which is no reason to lose the frame.
    memory.discardFailuresSince(failures);
    return frames.intern(isSound ? placed : frame);
  }

  /** Adds the file and the line, if the method's assembly has a PDB. */
  private static Frame placed(
      Frame frame, Method method, Code.Function function, long instruction) {
    PortablePdb pdb = method.assembly() == null ? null : method.assembly().pdb();
    DebugInfo info =
        pdb == null || function.ilOffsets() == null ? null : function.ilOffsets().read();
    int ilOffset = info == null ? -1 : info.ilOffsetAt(instruction - function.start());
    PortablePdb.Place place =
        pdb == null || ilOffset < 0 ? null : pdb.placeOf(method.row(), ilOffset);
    if (place == null) {
      return frame;
    }
    Routine routine = method.routine();
    Routine inFile =
        new Routine(routine.owner(), routine.name(), routine.signature(), place.file());
    return new Frame(DOTNET, frame.kind(), inFile, place.line(), ilOffset);
  }
}
