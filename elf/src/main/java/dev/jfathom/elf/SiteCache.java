package dev.jfathom.elf;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.FunctionAddress;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.elf.cfi.UnwindRule;
import dev.jfathom.elf.demangle.Demangler;
import dev.jfathom.elf.demangle.ReadableName;
import dev.jfathom.elf.loaded.Image;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.Symbol;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides the rule and the name for a pc once. A full cache starts again from empty. */
final class SiteCache {
  private static final Set<String> THREAD_STARTERS =
      Set.of("clone", "clone3", "__clone", "__clone3");

  /**
   * The cache's capacity, which nearly fills a hash table of 64 Ki slots. With the sites
   * themselves, that is about 2.3 MB.
   */
  private static final int MAX_SITES = 48_000;

  private static final int MAX_RULES = 8_000;

  private final NativeCode code;
  private final FrameTable frames;
  private final long modeBits;

  /** The key is twice the pc, plus one for a return address. */
  private final LongObjectHashMap<Site> sites = new LongObjectHashMap<>();

  private final Map<UnwindRule, UnwindRule> sharedRules = new HashMap<>();
  private final LongIntHashMap frameIdsByFunction = new LongIntHashMap();
  private int revision;

  SiteCache(NativeCode code, FrameTable frames) {
    this.code = code;
    this.frames = frames;
    modeBits = code.architecture().modeBits();
    revision = code.revision();
  }

  /** Null if the pc is in no module. */
  @Nullable Site at(long pc, boolean isReturnAddress) {
    if (revision != code.revision()) {
      dropStale();
    }
    long key = pc << 1 | (isReturnAddress ? 1 : 0);
    Site site = sites.get(key);
    if (site == null) {
      long address = isReturnAddress ? (pc & ~modeBits) - 1 : pc;
      NativeModule module = code.moduleAt(address);
      if (module == null) {
        return null;
      }
      if (sites.size() >= MAX_SITES || sharedRules.size() >= MAX_RULES) {
        sites.clear();
        sharedRules.clear();
        frameIdsByFunction.clear();
      }
      site = decide(module, pc, address);
      sites.put(key, site);
    }
    return site;
  }

  int frameId(Site site, long address) {
    if (site.frameId == Site.UNNAMED) {
      site.frameId = name(site, address);
    }
    return site.frameId;
  }

  /**
   * Whether the site is in the code at which new threads start. The site must already have been
   * named.
   */
  boolean startsThreads(Site site) {
    return THREAD_STARTERS.contains(frames.get(site.frameId).routine().name());
  }

  private Site decide(NativeModule module, long pc, long address) {
    Image image = null;
    try {
      image = module.image();
      if (image != null) {
        // A handler returns to the first byte of a trampoline, with no call before it.
        boolean byPc = pc == address || image.isSignalTrampoline(pc);
        UnwindRule rule = image.ruleAt(byPc ? pc : address, code.architecture());
        if (rule == null && pc == address && image.isSignalTrampoline(pc - 1)) {
          // Its last instruction is a system call, during which the pc is already past the end.
          rule = image.ruleAt(pc - 1, code.architecture());
        }
        if (rule == null || rule.isSignalFrame()) {
          int savedAt = code.architecture().savedBySignal(code.memory(), pc);
          rule = savedAt < 0 ? rule : UnwindRule.ofSignalFrame(code.architecture(), savedAt);
        }
        return rule == null
            ? new Site(module, address, image, null, isRoot(image, pc, address))
            : new Site(
                module, address, image, sharedRules.computeIfAbsent(rule, same -> same), false);
      }
    } catch (InternalError truncatedWhileMapped) {
      // The code is then like any other without a table.
    }
    return new Site(module, address, image, null, false);
  }

  private boolean isRoot(Image image, long pc, long address) {
    return image.isEntryCode(address)
        || (pc != address && code.architecture().exitsThread(code.memory(), pc));
  }

  static @Nullable Symbol symbolAt(Site site, long address) {
    try {
      return site.image == null ? null : site.image.symbolAt(address);
    } catch (InternalError truncatedWhileMapped) {
      return null;
    }
  }

  private int name(Site site, long address) {
    Symbol symbol = symbolAt(site, address);
    if (symbol == null) {
      Routine unnamed = new Routine(site.module.fileName(), "", "", "", functionAt(site, address));
      return frames.intern(Frame.of(FrameKind.NATIVE, unnamed));
    }
    int id = frameIdsByFunction.getOrDefault(symbol.address(), Site.UNNAMED);
    if (id == Site.UNNAMED) {
      id = frames.intern(frameOf(site, symbol));
      frameIdsByFunction.put(symbol.address(), id);
    }
    return id;
  }

  /** The function that the unwind table has at an address. */
  private static @Nullable FunctionAddress functionAt(Site site, long address) {
    try {
      Image image = site.image;
      return image == null ? null : image.locate(image.functionStart(address).orElse(0));
    } catch (InternalError truncatedWhileMapped) {
      return null;
    }
  }

  private static Frame frameOf(Site site, Symbol symbol) {
    FunctionAddress address = site.image == null ? null : site.image.locate(symbol.address());
    ReadableName readable = Demangler.demangle(symbol.name());
    String name = symbol.pltEntry() ? readable.name() + "@plt" : readable.name();
    return Frame.of(
        readable.isCpp() ? FrameKind.CPP : FrameKind.NATIVE,
        new Routine(site.module.fileName(), name, readable.signature(), "", address));
  }

  private void dropStale() {
    revision = code.revision();
    frameIdsByFunction.clear();
    sites.removeAll((long key, Site site) ->
        !site.module.equals(code.moduleAt(key >>> 1)) || !site.module.stillHas(site.image));
  }
}
