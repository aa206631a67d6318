package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.code.CodeBlob;
import dev.jfathom.hotspot.code.CodeCache;
import dev.jfathom.hotspot.code.NMethod;
import dev.jfathom.hotspot.layout.MetadataLayout;
import dev.jfathom.hotspot.meta.JavaMethod;
import dev.jfathom.hotspot.meta.Methods;
import org.jspecify.annotations.Nullable;

/** Finds the frames that are certain for an instruction in a compiled method. */
public final class Inlining {
  /**
   * Bounds the cache's memory. A block takes about 25 bytes, with its share of the method's tree.
   */
  private static final int MAX_CACHED_BLOCKS = 300_000;

  /** A method's fixed cost in the cache, counted in blocks. */
  private static final int OVERHEAD = 40;

  private record Analysis(
      Candidates candidates, KnownFrames known, IntObjectHashMap<int[]> framesByBlock) {
    FlowGraph graph() {
      return candidates.graph();
    }
  }

  private final Architecture architecture;
  private final Instructions instructions;
  private final MemoryReader memory;
  private final CodeCache codeCache;
  private final FrameTable frames;
  private final MethodBodies bodies;
  private final Visits visits = new Visits();

  /**
   * The analysis of each method. Code that is replaced in the target is read into a new NMethod,
   * which is a new key.
   */
  private final LruCache<NMethod, Analysis> cache =
      new LruCache<>(MAX_CACHED_BLOCKS, analysis -> analysis.graph().size() + OVERHEAD);

  public Inlining(
      Architecture architecture,
      MemoryReader memory,
      MetadataLayout layout,
      Methods methods,
      CodeCache codeCache,
      FrameTable frames) {
    this.architecture = architecture;
    this.memory = memory;
    this.codeCache = codeCache;
    this.frames = frames;
    instructions = new Instructions(architecture.newTracer());
    bodies = new MethodBodies(memory, layout, methods);
  }

  /**
   * The frames of the instruction at an address, innermost first; null if a method that is known to
   * be among them cannot be read. The first is an {@link InlinedCode} marker unless the innermost
   * method is known.
   *
   * @param described where to look for the PcDesc, if all of the method's code has one
   */
  public int @Nullable [] framesAt(CodeBlob blob, NMethod nmethod, long address, long described) {
    int failures = memory.failures();
    if (nmethod.debugInfo().coversAllCode(described)) {
      return nmethod.framesAt(frames, described);
    }
    int[] ids = memory.failures() == failures ? infer(blob, nmethod, address) : null;
    if (ids != null && memory.failures() == failures) {
      return ids;
    }
    // The compiled method is still known, and so are its callers.
    cache.remove(nmethod);
    memory.discardFailuresSince(failures);
    int own = nmethod.frameAt(frames, JavaMethod.NO_BYTECODE)[0];
    return new int[] {frames.intern(InlinedCode.UNNAMED), own};
  }

  private int @Nullable [] infer(CodeBlob blob, NMethod nmethod, long address) {
    try {
      Analysis analysis = analysisOf(blob, nmethod);
      int block = analysis.graph().blockAt(address - blob.codeStart());
      int[] ids = analysis.framesByBlock().get(block);
      if (ids == null) {
        ids = analysis.known().of(analysis.candidates().of(block));
        analysis.framesByBlock().put(block, ids);
      }
      return ids;
    } catch (Undecidable e) {
      return null;
    }
  }

  private Analysis analysisOf(CodeBlob blob, NMethod nmethod) {
    Analysis analysis = cache.get(nmethod);
    if (analysis == null) {
      long start = blob.codeStart();
      long size = Math.min(nmethod.bodyEnd(), blob.codeEnd()) - start;
      Undecidable.unless(size > 0 && size <= FlowGraph.MAX_CODE_BYTES);
      InlineTree tree = new InlineTree(nmethod, start, bodies);
      instructions.decode(memory, start, (int) size);
      FlowGraph graph = new FlowGraph(instructions, tree.pcOffsets());
      Safepoints safepoints = new Safepoints(tree, graph, end -> calledBlob(start + end));
      analysis =
          new Analysis(
              new Candidates(nmethod, tree, graph, safepoints, visits),
              new KnownFrames(tree, bodies, frames, nmethod.kind()),
              new IntObjectHashMap<>());
      cache.put(nmethod, analysis);
    }
    return analysis;
  }

  private String calledBlob(long returnAddress) {
    CodeBlob called = codeCache.blobAt(architecture.calledFunction(memory, returnAddress));
    return called == null ? "" : called.name();
  }
}
