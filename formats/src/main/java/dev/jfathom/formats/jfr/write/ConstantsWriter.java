package dev.jfathom.formats.jfr.write;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.CodeSegment;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FunctionAddress;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.formats.jfr.FrameType;
import dev.jfathom.formats.jfr.SampleState;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.Wire;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The constant pools of one chunk. Other tools print the standard constants unescaped, so those
 * contain {@link SafeText}. Where that differs from the real name, jfathom's own constants store
 * the real name.
 */
final class ConstantsWriter {

  private static final int NATIVE_MODIFIER = 0x100;

  /** The most that the type and the count before a pool's entries take. */
  private static final int POOL_HEADER_BYTES = 18;

  private static final Pattern DESCRIPTOR =
      Pattern.compile("\\((?:\\[*+(?:[ZBCSIJFD]|L[^;()]++;))*+\\)\\[*+(?:[VZBCSIJFD]|L[^;()]++;)");

  /**
   * The first key for threads that cannot use their tid. It is above every id that Linux gives a
   * thread.
   */
  private static final int FIRST_SPARE_THREAD_KEY = 1 << 22;

  private static final int SPARE_THREAD_KEYS = 1 << 30;

  private static final class Pool {
    final Encoder entries = new Encoder();
    final IntHashSet keys = new IntHashSet();
  }

  /** A key of the method pool. All tiers of a method share one entry, whose kind is null. */
  private record Method(FrameRuntime runtime, Routine routine, @Nullable FrameKind kind) {
    boolean isManaged() {
      return kind == null || kind.isTier();
    }

    @Nullable String kindName() {
      if (kind == null) {
        return null;
      }
      return kind == FrameKind.UNKNOWN_TIER ? FrameType.UNKNOWN_TIER : kind.name();
    }
  }

  private final Profile profile;
  private final Map<Schema, Pool> pools = new EnumMap<>(Schema.class);
  private final Keys keys;
  private final IntIntHashMap stackKeys = new IntIntHashMap();
  private final IntHashSet takenThreadKeys = new IntHashSet();
  private final int[] threadKeys;
  private final @Nullable Encoder[] encodedFrames;
  private final IntArrayList path = new IntArrayList();

  ConstantsWriter(Profile profile, Keys keys) {
    this.keys = keys;
    keys.nextChunk();
    this.profile = profile;
    threadKeys = new int[profile.threads().size()];
    encodedFrames = new Encoder[profile.frames().size()];
    for (FrameType type : FrameType.values()) {
      entry(Schema.FRAME_TYPE, type.key).text(type.description);
    }
    for (SampleState state : SampleState.values()) {
      entry(Schema.THREAD_STATE, state.key).text(state.name());
    }
    // The JDK's parser reads the first symbol as null if it is empty.
    symbol(Schema.NATIVE_DESCRIPTOR);
  }

  /** The size of the stack trace pool, which is the only pool that can be large. */
  int stackBytes() {
    Pool pool = pools.get(Schema.STACK_TRACE);
    return pool == null ? 0 : pool.entries.size();
  }

  Encoder event(long ticks) {
    Encoder event = new Encoder().number(Wire.CONSTANTS_EVENT).number(ticks);
    // No duration, no earlier event of constants, no flags.
    event.number(0).number(0).number(0).number(pools.size());
    event.reserve(
        pools.values().stream().mapToInt(pool -> pool.entries.size() + POOL_HEADER_BYTES).sum());
    pools.forEach(
        (type, pool) -> event.number(type.id()).number(pool.keys.size()).append(pool.entries));
    return event;
  }

  int thread(int index) {
    if (threadKeys[index] == Wire.NO_KEY) {
      ProfiledThread thread = profile.threads().get(index);
      int key = freeKey(thread);
      String shown = SafeText.of(thread.name());
      // Mission Control merges threads that have the same OS id and Java id.
      int javaId = key == thread.tid() ? 0 : key;
      entry(Schema.THREAD, key).text(shown).number(thread.tid()).text(shown).number(javaId);
      entry(Schema.EXACT_THREAD, key)
          .integer(thread.pid())
          .integer(thread.serial())
          .exactText(unless(shown, thread.name()))
          .exactText(thread.program());
      threadKeys[index] = key;
    }
    return threadKeys[index];
  }

  int stack(int stack) {
    int key = stackKeys.get(stack);
    if (key == Wire.NO_KEY) {
      key = keys.ofStack(stackKeys.size() + 1);
      stackKeys.put(stack, key);
      profile.stacks().readFrames(stack, path);
      boolean truncated =
          !path.isEmpty()
              && Markers.incompleteReason(profile.frames().get(path.get(path.size() - 1)))
                  .isPresent();
      Encoder trace = entry(Schema.STACK_TRACE, key).flag(truncated).number(path.size());
      for (int index = 0; index < path.size(); index++) {
        trace.append(frame(path.get(index)));
      }
    }
    return key;
  }

  int classNamed(String vmName) {
    int key = keys.of(Schema.CLASS, vmName);
    if (lacks(Schema.CLASS, key)) {
      int name = symbol(vmName);
      entry(Schema.CLASS, key).number(Wire.NO_KEY).number(name).number(Wire.NO_KEY).number(0);
    }
    return key;
  }

  /**
   * Picks an unused key, if possible the tid: async-profiler's converter prints the key as the tid.
   */
  private int freeKey(ProfiledThread thread) {
    if (thread.tid() > 0 && keys.ownsItsId(thread) && takenThreadKeys.add(thread.tid())) {
      return thread.tid();
    }
    // Derive the key from the name and serial, so that it is the same in each chunk.
    int hash = BitMixer.mix(thread.name().hashCode() + BitMixer.mix(thread.serial()));
    int key = FIRST_SPARE_THREAD_KEY + Math.floorMod(hash, SPARE_THREAD_KEYS);
    while (!takenThreadKeys.add(key)) {
      key++;
    }
    return key;
  }

  private Encoder frame(int id) {
    Encoder encoded = encodedFrames[id];
    if (encoded == null) {
      Frame frame = profile.frames().get(id);
      FrameType type = FrameType.nearestTo(frame.kind());
      FrameKind kind = frame.isManaged() && type.kind == frame.kind() ? null : frame.kind();
      encoded = new Encoder().number(method(new Method(frame.runtime(), frame.routine(), kind)));
      encoded.integer(frame.line()).integer(frame.bytecodeIndex()).number(type.key);
      encodedFrames[id] = encoded;
    }
    return encoded;
  }

  private int method(Method method) {
    int key = keys.of(Schema.METHOD, method);
    if (lacks(Schema.METHOD, key)) {
      Routine routine = method.routine();
      String owner = SafeText.of(routine.owner());
      String name =
          SafeText.of(routine.name().isEmpty() ? routine.ownerAndOffset() : routine.name());
      String descriptor = descriptor(method);
      entry(Schema.METHOD, key)
          .number(classNamed(owner))
          .number(symbol(name))
          .number(symbol(descriptor))
          .number(method.isManaged() ? 0 : NATIVE_MODIFIER)
          .flag(false);
      int runtime = runtime(method.runtime());
      FunctionAddress address = routine.address();
      int segment = address == null ? Wire.NO_KEY : segment(address.segment());
      entry(Schema.EXACT_METHOD, key)
          .exactText(method.kindName())
          .exactText(unless(owner, routine.owner()))
          .exactText(unless(name, routine.name()))
          .exactText(unless(descriptor, routine.signature()))
          .exactText(routine.sourceFile())
          .number(runtime)
          .number(segment)
          .number(routine.start());
    }
    return key;
  }

  private int runtime(FrameRuntime runtime) {
    if (runtime.equals(FrameRuntime.JAVA) || runtime.equals(FrameRuntime.NONE)) {
      return Wire.NO_KEY;
    }
    int key = keys.of(Schema.RUNTIME, runtime);
    if (lacks(Schema.RUNTIME, key)) {
      entry(Schema.RUNTIME, key)
          .exactText(runtime.name())
          .exactText(runtime.frameType())
          .exactText(runtime.namespaceSeparator())
          .exactText(runtime.memberSeparator());
    }
    return key;
  }

  private int segment(CodeSegment segment) {
    int key = keys.of(Schema.SEGMENT, segment);
    if (lacks(Schema.SEGMENT, key)) {
      entry(Schema.SEGMENT, key)
          .exactText(segment.buildId())
          .number(segment.start())
          .number(segment.end())
          .number(segment.fileOffset());
    }
    return key;
  }

  /**
   * The method's descriptor, or a placeholder if it is malformed, which would break other tools.
   */
  private static String descriptor(Method method) {
    String signature = SafeText.of(method.routine().signature());
    boolean isJava = method.isManaged() && method.runtime().equals(FrameRuntime.JAVA);
    if (isJava && DESCRIPTOR.matcher(signature).matches()) {
      return signature;
    }
    return method.kind() == FrameKind.KERNEL ? Schema.KERNEL_DESCRIPTOR : Schema.NATIVE_DESCRIPTOR;
  }

  private int symbol(String text) {
    int key = keys.of(Schema.SYMBOL, text);
    if (lacks(Schema.SYMBOL, key)) {
      entry(Schema.SYMBOL, key).utf8(text);
    }
    return key;
  }

  private boolean lacks(Schema type, int key) {
    Pool pool = pools.get(type);
    return pool == null || !pool.keys.contains(key);
  }

  /** Starts an entry, whose fields must follow before the next of its type. */
  private Encoder entry(Schema type, int key) {
    Pool pool = pools.computeIfAbsent(type, _ -> new Pool());
    pool.keys.add(key);
    return pool.entries.number(key);
  }

  private static @Nullable String unless(String shown, String exact) {
    return shown.equals(exact) ? null : exact;
  }
}
