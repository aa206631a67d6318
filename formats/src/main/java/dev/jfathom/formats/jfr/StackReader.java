package dev.jfathom.formats.jfr;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.HiddenClasses;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.walk.StopReason;
import org.jspecify.annotations.Nullable;

/** Turns the stack traces of one chunk into stacks, each when an event first refers to it. */
final class StackReader {
  private static final int UNSEEN = -1;

  /** A method as one type of frame, with its frames by line and bytecode index. */
  private record Code(FrameKind kind, Routine routine, LongIntHashMap frames) {}

  final FrameTable frames = new FrameTable();
  final StackTable stacks = new StackTable();

  private final Chunk chunk;
  private final boolean isOurs;
  private final LongIntHashMap stacksByKey = new LongIntHashMap();
  private final LongObjectHashMap<LongObjectHashMap<Code>> codeByType = new LongObjectHashMap<>();
  private final LongObjectHashMap<String> classNames = new LongObjectHashMap<>();
  private final IntArrayList path = new IntArrayList();

  /** Names and markers are final in a chunk that jfathom wrote. */
  StackReader(Chunk chunk, boolean isOurs) {
    this.chunk = chunk;
    this.isOurs = isOurs;
  }

  int stackOf(Struct event) {
    long key = event.number("stackTrace");
    int stack = stacksByKey.getOrDefault(key, UNSEEN);
    if (stack == UNSEEN) {
      Struct trace = event.constant("stackTrace");
      stack = trace == null ? StackTable.EMPTY : read(trace);
      stacksByKey.put(key, stack);
    }
    return stack;
  }

  /** With the class in one of the event's fields on top, if it has one. */
  int stackOf(Struct event, String classField, FrameKind kind) {
    long key = event.number(classField);
    String name = classNames.get(key);
    if (name == null) {
      Struct type = event.constant(classField);
      if (type == null) {
        return stackOf(event);
      }
      name = ClassNames.inSource(className(type));
      classNames.put(key, name);
    }
    return stacks.push(stackOf(event), frames.intern(Frame.of(kind, Routine.named(name))));
  }

  private int read(Struct trace) {
    Struct frame = new Struct(chunk, trace.type.field("frames").type());
    int method = frame.type.indexOf("method");
    int type = frame.type.indexOf("type");
    int line = frame.type.indexOf("lineNumber");
    int index = frame.type.indexOf("bytecodeIndex");
    path.clear();
    Decoder in = trace.array("frames");
    for (int left = in.count(); left > 0; left--) {
      frame.read(in);
      Code code = code(frame, frame.number(type), frame.number(method));
      path.add(frame(code, (int) frame.number(line), (int) frame.number(index)));
    }
    if (!isOurs && trace.number("truncated") != 0) {
      path.add(frames.intern(Markers.incomplete(StopReason.DEPTH_LIMIT)));
    }
    int stack = StackTable.EMPTY;
    for (int at = path.size() - 1; at >= 0; at--) {
      stack = stacks.push(stack, path.get(at));
    }
    return stack;
  }

  private int frame(Code code, int line, int bytecodeIndex) {
    long place = (long) line << Integer.SIZE | Integer.toUnsignedLong(bytecodeIndex);
    int frame = code.frames().getOrDefault(place, UNSEEN);
    if (frame == UNSEEN) {
      int index = isOurs || code.kind().isJava() ? bytecodeIndex : -1;
      frame = frames.intern(new Frame(code.kind(), code.routine(), Math.max(line, 0), index));
      code.frames().put(place, frame);
    }
    return frame;
  }

  private Code code(Struct frame, long typeKey, long methodKey) {
    LongObjectHashMap<Code> ofType = codeByType.get(typeKey);
    if (ofType == null) {
      ofType = new LongObjectHashMap<>();
      codeByType.put(typeKey, ofType);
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
      return new Code(kind, Routine.named(""), new LongIntHashMap());
    }
    String owner = className(method.constant("type"));
    String name = method.text("name");
    String descriptor = method.text("descriptor");
    if (exact != null) {
      return new Code(
          exact.exactText("kind").isEmpty() ? kind : exact.constantOf(FrameKind.class, "kind"),
          new Routine(
              exact.exactText("owner", owner),
              exact.exactText("name", name),
              exact.exactText("signature", descriptor),
              exact.exactText("sourceFile")),
          new LongIntHashMap());
    }
    boolean isMethod =
        !descriptor.equals(ConstantsWriter.NATIVE_DESCRIPTOR)
            && !descriptor.equals(ConstantsWriter.KERNEL_DESCRIPTOR);
    // The JDK's "Native" is a Java method that is declared native.
    return new Code(
        isMethod && kind == FrameKind.NATIVE ? FrameKind.JAVA : kind,
        new Routine(owner, name, isMethod ? descriptor : "", ""),
        new LongIntHashMap());
  }

  private String className(@Nullable Struct type) {
    String name = type == null ? "" : type.text("name");
    return isOurs ? name : HiddenClasses.stableName(name);
  }
}
