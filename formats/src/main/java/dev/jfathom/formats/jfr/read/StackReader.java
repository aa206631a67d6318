package dev.jfathom.formats.jfr.read;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.frame.CodeSegment;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.FunctionAddress;
import dev.jfathom.core.frame.HiddenClasses;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.formats.jfr.ClassNames;
import dev.jfathom.formats.jfr.FrameType;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.Wire;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the stack traces of one chunk into stacks, each when an event first refers to it. */
final class StackReader {
  private static final int UNSEEN = -1;
  private static final int TYPE_BITS = 4;
  private static final int PLACE_BITS = 17;
  private static final int METHOD_BITS = Long.SIZE - TYPE_BITS - 2 * PLACE_BITS;

  /** A method with a given frame type, and its frame ids by line and bytecode index. */
  private record Code(Frame method, LongIntHashMap frames) {}

  /** What keys were decoded to. */
  private static final class Decoded {
    final LongObjectHashMap<LongObjectHashMap<Code>> codeByType = new LongObjectHashMap<>();
    final LongObjectHashMap<String> classNames = new LongObjectHashMap<>();
    final LongObjectHashMap<String> owners = new LongObjectHashMap<>();
    final LongIntHashMap framesByFields = new LongIntHashMap();
    final KnownTraces traces = new KnownTraces();
  }

  /** Shared by the chunks of a file, which repeat most of each other's frames. */
  static final class Tables {
    final FrameTable frames = new FrameTable();
    final StackTable stacks = new StackTable();
    private final Map<Frame, Code> code = new HashMap<>();
    private @Nullable KnownConstants known;
    private Decoded decoded = new Decoded();

    /**
     * What earlier chunks' keys were decoded to, if this chunk gives those keys the same meaning.
     * The chunk must have every constant that it refers to.
     */
    private Decoded sharedWith(Chunk chunk) {
      if (known == null || !known.add(chunk)) {
        KnownConstants fresh = new KnownConstants(chunk);
        known = fresh.add(chunk) ? fresh : null;
        decoded = new Decoded();
      }
      return decoded;
    }

    private Code code(FrameRuntime runtime, FrameKind kind, Routine routine) {
      return code.computeIfAbsent(
          Frame.of(kind.hasRuntime() ? runtime : FrameRuntime.NONE, kind, routine),
          method -> new Code(method, new LongIntHashMap()));
    }
  }

  private final Tables tables;
  private final Chunk chunk;
  private final boolean isOurs;
  private final boolean isIntact;
  private final LongIntHashMap stacksByKey = new LongIntHashMap();
  private final IntArrayList path = new IntArrayList();

  /**
   * What this chunk's keys were decoded to. Null until a stack is read, so that a chunk outside the
   * wanted time range costs nothing.
   */
  private @Nullable Decoded decoded;

  private int missing;

  /** In a chunk that jfathom wrote, names and markers are used as they are. */
  StackReader(Chunk chunk, Origin origin, Tables tables) {
    this.tables = tables;
    this.chunk = chunk;
    isOurs = origin instanceof OwnOrigin;
    isIntact = origin instanceof OwnOrigin own && own.isIntact();
  }

  /** How many events so far referred to a stack that the chunk does not hold. */
  int missing() {
    return missing;
  }

  int stackOf(Struct event) {
    long key = event.number("stackTrace");
    int stack = stacksByKey.getOrDefault(key, UNSEEN);
    if (stack == UNSEEN) {
      long trace = event.rangeOfConstant("stackTrace");
      stack = trace == Range.NONE ? StackTable.EMPTY : findOrRead(event, trace);
      if (trace == Range.NONE && key != Wire.NO_KEY) {
        missing++;
      } else {
        stacksByKey.put(key, stack);
      }
    }
    return stack;
  }

  /** The event's stack, with the class in {@code classField}, if any, as its innermost frame. */
  int stackOf(Struct event, String classField, FrameKind kind) {
    long key = event.number(classField);
    String name = decoded().classNames.get(key);
    if (name == null) {
      Struct type = event.constant(classField);
      if (type == null) {
        return stackOf(event);
      }
      name = ClassNames.inSource(className(type));
      decoded().classNames.put(key, name);
    }
    return tables.stacks.push(
        stackOf(event), tables.frames.intern(Frame.of(kind, Routine.named(name))));
  }

  private Decoded decoded() {
    if (decoded == null) {
      // A damaged chunk may lack a constant, and must not get its name from another chunk.
      decoded = isIntact ? tables.sharedWith(chunk) : new Decoded();
    }
    return decoded;
  }

  private int findOrRead(Struct event, long trace) {
    if (!isIntact) {
      return read(event);
    }
    int stack = decoded().traces.find(chunk, trace);
    if (stack == KnownTraces.UNKNOWN) {
      stack = read(event);
      decoded().traces.add(chunk, trace, stack);
    }
    return stack;
  }

  private int read(Struct event) {
    Struct trace = Objects.requireNonNull(event.constant("stackTrace"));
    Struct frame = new Struct(chunk, trace.type.field("frames").type());
    int method = frame.type.indexOf("method");
    int type = frame.type.indexOf("type");
    int line = frame.type.indexOf("lineNumber");
    int index = frame.type.indexOf("bytecodeIndex");
    path.clear();
    Decoder in = trace.array("frames");
    int start = in.position();
    for (int left = in.count(); left > 0; left--) {
      frame.read(in);
      path.add(
          frame(
              frame,
              frame.number(type),
              frame.number(method),
              (int) frame.number(line),
              (int) frame.number(index)));
    }
    chunk.charge(in.position() - start);
    if (!isOurs && trace.number("truncated") != 0) {
      path.add(tables.frames.intern(Markers.incomplete(StopReason.DEPTH_LIMIT)));
    }
    int stack = StackTable.EMPTY;
    for (int at = path.size() - 1; at >= 0; at--) {
      stack = tables.stacks.push(stack, path.get(at));
    }
    return stack;
  }

  /**
   * Cache misses dominate the reading time, so a frame whose fields fit in a long is looked up in a
   * single flat hash table.
   */
  private int frame(Struct frame, long type, long method, int line, int bytecodeIndex) {
    long index = bytecodeIndex + 1L;
    if (method >>> METHOD_BITS != 0
        || type >>> TYPE_BITS != 0
        || (line | index) >>> PLACE_BITS != 0) {
      return frame(code(frame, type, method), line, bytecodeIndex);
    }
    long packed = ((method << TYPE_BITS | type) << PLACE_BITS | line) << PLACE_BITS | index;
    int id = decoded().framesByFields.getOrDefault(packed, UNSEEN);
    if (id == UNSEEN) {
      id = frame(code(frame, type, method), line, bytecodeIndex);
      decoded().framesByFields.put(packed, id);
    }
    return id;
  }

  private int frame(Code code, int line, int bytecodeIndex) {
    long place = (long) line << Integer.SIZE | Integer.toUnsignedLong(bytecodeIndex);
    int frame = code.frames().getOrDefault(place, UNSEEN);
    if (frame == UNSEEN) {
      int index = isOurs || code.method().isManaged() ? bytecodeIndex : -1;
      frame = tables.frames.intern(code.method().at(Math.max(line, 0), index));
      code.frames().put(place, frame);
    }
    return frame;
  }

  private Code code(Struct frame, long typeKey, long methodKey) {
    LongObjectHashMap<Code> ofType = decoded().codeByType.get(typeKey);
    if (ofType == null) {
      ofType = new LongObjectHashMap<>();
      decoded().codeByType.put(typeKey, ofType);
    }
    Code code = ofType.get(methodKey);
    if (code == null) {
      Struct exact = chunk.constant(chunk.type(Schema.EXACT_METHOD.typeName), methodKey);
      code = describe(FrameType.kindOf(frame.text("type")), frame.constant("method"), exact);
      ofType.put(methodKey, code);
    }
    return code;
  }

  private Code describe(FrameKind kind, @Nullable Struct method, @Nullable Struct exact) {
    if (method == null) {
      return tables.code(FrameRuntime.JAVA, kind, Routine.named(""));
    }
    String owner = decoded().owners.get(method.number("type"));
    if (owner == null) {
      owner = className(method.constant("type"));
      decoded().owners.put(method.number("type"), owner);
    }
    String name = method.text("name");
    String descriptor = method.text("descriptor");
    if (exact != null) {
      return tables.code(
          runtimeOf(exact),
          kindOf(exact, kind),
          new Routine(
              exact.exactText("owner", owner),
              exact.exactText("name", name),
              exact.exactText("signature", descriptor),
              exact.exactText("sourceFile"),
              addressOf(exact)));
    }
    boolean isMethod =
        !descriptor.equals(Schema.NATIVE_DESCRIPTOR)
            && !descriptor.equals(Schema.KERNEL_DESCRIPTOR);
    // The JDK's "Native" is a Java method that is declared native.
    return tables.code(
        FrameRuntime.JAVA,
        isMethod && kind == FrameKind.NATIVE ? FrameKind.UNKNOWN_TIER : kind,
        new Routine(owner, name, isMethod ? descriptor : "", ""));
  }

  private static FrameKind kindOf(Struct exact, FrameKind ofFrame) {
    return switch (exact.exactText("kind")) {
      case "" -> ofFrame;
      case FrameType.UNKNOWN_TIER -> FrameKind.UNKNOWN_TIER;
      default -> exact.constantOf(FrameKind.class, "kind");
    };
  }

  private static FrameRuntime runtimeOf(Struct exact) {
    Struct stored = exact.type.has("runtime") ? exact.constant("runtime") : null;
    if (stored == null) {
      return FrameRuntime.JAVA;
    }
    FrameRuntime runtime =
        new FrameRuntime(
            stored.exactText("name"),
            stored.exactText("frameType"),
            stored.exactText("namespaceSeparator"),
            stored.exactText("memberSeparator"));
    if (runtime.equals(FrameRuntime.NONE)) {
      throw new DamagedChunkException("a runtime has no name");
    }
    return runtime;
  }

  private static @Nullable FunctionAddress addressOf(Struct exact) {
    Struct segment = exact.type.has("segment") ? exact.constant("segment") : null;
    if (segment == null) {
      return null;
    }
    return new FunctionAddress(
        new CodeSegment(
            segment.exactText("buildId"),
            segment.number("start"),
            segment.number("end"),
            segment.number("fileOffset")),
        exact.number("address"));
  }

  private String className(@Nullable Struct type) {
    String name = type == null ? "" : type.text("name");
    chunk.charge(name.length());
    return isOurs ? name : HiddenClasses.stableName(name);
  }
}
