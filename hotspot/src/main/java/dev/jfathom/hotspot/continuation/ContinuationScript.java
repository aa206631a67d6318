package dev.jfathom.hotspot.continuation;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.SaveCode;
import dev.jfathom.core.walk.SaveCode.Operator;
import dev.jfathom.core.walk.SaveCode.Word;
import dev.jfathom.core.walk.SaveScript;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.heap.HeapSteps;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.heap.JavaString;
import dev.jfathom.hotspot.layout.ContinuationLayout;
import dev.jfathom.hotspot.layout.Field;
import dev.jfathom.hotspot.layout.ThreadLayout;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.meta.Classes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Saves the same records as {@link ContinuationSaver}, but in the kernel at the instant of a
 * sample. It finds the JavaThread in the register that generated code keeps it in, and remembers it
 * for the samples that fall into other code.
 */
public final class ContinuationScript implements SaveScript {
  private static final String STRING = "java/lang/String";
  private static final String THREAD = "java/lang/Thread";
  private static final String CONTINUATION = ContinuationSaver.CONTINUATION;
  private static final String CHUNK = ContinuationSaver.CHUNK;
  private static final List<String> CLASSES = List.of(STRING, THREAD, CONTINUATION, CHUNK);

  /** The most well-known classes that are searched. The VM has about 120. */
  private static final int MAX_KNOWN_CLASSES = 256;

  /**
   * The most chunks that are saved, since the kernel takes time to verify the code for each. A
   * thread with more is left incomplete.
   */
  private static final int MAX_CHUNKS = 24;

  private static final int MAX_CHUNK_BYTES = 16 << 20;

  /** Addresses below this are small numbers that some other code keeps in the thread's register. */
  private static final long LEAST_ADDRESS = 1 << 16;

  private final MemoryReader memory;
  private final Architecture cpu;
  private final int threadRegister;
  private final ThreadLayout threads;
  private final Field currentThreadObject;
  private final ContinuationLayout layout;
  private final Supplier<JavaHeap> heaps;
  private final Classes classes;
  private final Map<String, Long> known = new HashMap<>();

  /** The heap is asked for only once the script is ready, since a starting VM has none. */
  public ContinuationScript(
      MemoryReader memory,
      VmLayout vm,
      ContinuationLayout layout,
      Architecture cpu,
      int threadRegister,
      Supplier<JavaHeap> heaps) {
    this.memory = memory;
    this.layout = layout;
    this.cpu = cpu;
    this.threadRegister = threadRegister;
    this.heaps = heaps;
    threads = vm.threads();
    currentThreadObject = Objects.requireNonNull(threads.currentThreadObject);
    classes = new Classes(memory, vm.metadata());
  }

  @Override
  public boolean isReady() {
    memory.forget();
    for (int i = 0; i < MAX_KNOWN_CLASSES && known.size() < CLASSES.size(); i++) {
      long klass = memory.word(layout.knownClassesAddress() + (long) i * memory.wordSize());
      String name = klass == 0 ? null : classes.internalNameOf(klass);
      if (name != null && CLASSES.contains(name)) {
        known.put(name, klass);
      }
    }
    return known.size() == CLASSES.size();
  }

  /** Whether the program has made a continuation, as shown by that class being initialised. */
  @Override
  public boolean isNeeded() {
    memory.forget();
    return memory.u8(klass(CONTINUATION) + layout.classState()) >= layout.beingInitialized();
  }

  @Override
  public void write(SaveCode code) {
    Word state = code.constant(klass(CONTINUATION)).read(layout.classState(), 1);
    code.stopIf(state.isBelow(code.constant(layout.beingInitialized())));

    HeapSteps heap = heaps.get().steps();
    Word thread = findThread(code);
    Word carrierHandle = thread.readWord(threads.threadObject);
    Word carrier = heap.rootAt(carrierHandle);
    Word running = heap.referenceIn(carrier, offsetOf(THREAD, "cont"));
    code.stopIf(running.is(0));

    Word mounted = heap.rootAt(thread.readWord(currentThreadObject.offset()));
    code.when(
        mounted.isNot(carrier),
        () -> saveName(code, heap, heap.referenceIn(mounted, offsetOf(THREAD, "name"))));

    // A thread that was preempted has its frames in the heap already, and still on the stack.
    int preempted = offsetOf(CONTINUATION, "preempted");
    if (preempted != Classes.ABSENT) {
      code.stopIf(running.read(preempted, 1).isNot(0));
    }
    Word tail = heap.referenceIn(running, offsetOf(CONTINUATION, "tail"));
    saveChunks(code, heap, tail);

    // A collector may have moved the chunks meanwhile, and reused their memory.
    Word again = heap.referenceIn(heap.rootAt(carrierHandle), offsetOf(THREAD, "cont"));
    code.stopIf(heap.referenceIn(again, offsetOf(CONTINUATION, "tail")).isNot(tail));
    code.save(SavedTags.END_OF_CHUNKS, code.constant(0), code.constant(0), 0);
  }

  /** Ends the script unless it finds the JavaThread whose stack has sp. */
  private Word findThread(SaveCode code) {
    Word sp = code.register(cpu.spRegister());
    Word thread = code.variable(code.constant(0));
    accept(code, code.register(threadRegister), sp, thread);
    code.when(thread.is(0), () -> accept(code, code.remembered(), sp, thread));
    code.stopIf(thread.is(0));
    code.remember(thread);
    return thread;
  }

  private void accept(SaveCode code, Word candidate, Word sp, Word thread) {
    code.when(
        candidate.isAtLeast(code.constant(LEAST_ADDRESS)),
        () -> {
          Word used = candidate.readWord(layout.stackBase().offset()).minus(sp);
          code.when(
              used.isBelow(code.constant(StackSnapshot.MAX_STACK)),
              () -> {
                Word size = candidate.readWord(layout.stackSize().offset());
                code.when(used.isBelow(size), () -> thread.set(candidate));
              });
        });
  }

  private void saveName(SaveCode code, HeapSteps heap, Word string) {
    code.when(
        heap.classOf(string).is(klass(STRING)),
        () -> {
          Word array = heap.referenceIn(string, offsetOf(STRING, "value"));
          Word length = heap.lengthOf(array);
          Word most = code.constant(JavaString.MAX_BYTES);
          code.when(most.isBelow(length), () -> length.set(most));
          Word first = heap.firstElement(array);
          Word coder = string.read(offsetOf(STRING, "coder"), 1);
          code.when(
              coder.is(JavaString.CODER_LATIN1),
              () -> code.save(SavedTags.LATIN_NAME, first, length, JavaString.MAX_BYTES));
          code.when(
              coder.isNot(JavaString.CODER_LATIN1),
              () -> code.save(SavedTags.WIDE_NAME, first, length, JavaString.MAX_BYTES));
        });
  }

  /** Saves all chunks, or else ends the script. */
  private void saveChunks(SaveCode code, HeapSteps heap, Word tail) {
    int parent = offsetOf(CHUNK, "parent");
    int sp = offsetOf(CHUNK, "sp");
    int bottom = offsetOf(CHUNK, "bottom");
    int size = offsetOf(CHUNK, "size");
    int argumentSize = offsetOf(CHUNK, "argsize");
    int stackAt = heap.instanceSizeOf(klass(CHUNK));

    Word chunk = code.variable(tail);
    code.repeat(
        MAX_CHUNKS,
        loop -> {
          loop.breakIf(chunk.is(0));
          code.stopIf(heap.classOf(chunk).isNot(klass(CHUNK)));
          // A chunk's sp and bottom count words from the end of its fields.
          Word top = chunk.read(sp, Integer.BYTES);
          Word end =
              bottom != Classes.ABSENT
                  ? chunk.read(bottom, Integer.BYTES)
                  : chunk.read(size, Integer.BYTES).minus(chunk.read(argumentSize, Integer.BYTES));
          code.when(
              top.isBelow(end),
              () -> {
                Word first = top.plus(-SavedTags.LINK_WORDS);
                code.save(
                    SavedTags.CHUNK,
                    chunk.plus(stackAt).plus(first.apply(Operator.MULTIPLY, Long.BYTES)),
                    end.minus(first).apply(Operator.MULTIPLY, Long.BYTES),
                    MAX_CHUNK_BYTES);
              });
          chunk.set(heap.referenceIn(chunk, parent));
        });
    code.stopIf(chunk.isNot(0));
  }

  private int offsetOf(String className, String field) {
    return classes.offsetOf(klass(className), field);
  }

  private long klass(String name) {
    return Objects.requireNonNull(known.get(name));
  }
}
