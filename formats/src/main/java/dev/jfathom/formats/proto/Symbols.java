package dev.jfathom.formats.proto;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.CodeSegment;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FunctionAddress;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The string, function, mapping and location tables of one file, which pprof and OTLP define alike.
 * A location is a physical frame, with a line for each method that is inlined there.
 */
final class Symbols {
  /** The name of the kernel's mapping, as perf spells it. */
  private static final String KERNEL = "[kernel.kallsyms]";

  // Field numbers that are the same in both formats.
  private static final int TYPE_NAME = 1;
  private static final int TYPE_UNIT = 2;
  private static final int LINE_FUNCTION = 1;
  private static final int LINE_NUMBER = 2;

  /** Each component is an index into the string table. */
  record Function(int name, int systemName, int file) {}

  record Line(int function, int number) {
    Message encode() throws IOException {
      return new Message().number(LINE_FUNCTION, function).number(LINE_NUMBER, number);
    }
  }

  /**
   * A binary's code, as if it were loaded at its link-time address.
   *
   * @param file the number of its name
   */
  record Mapping(int file, CodeSegment segment) {
    private static final CodeSegment UNKNOWN = new CodeSegment("", 0, 0, 0);

    static Mapping named(int file) {
      return new Mapping(file, UNKNOWN);
    }
  }

  /**
   * A physical frame.
   *
   * @param mapping 0 if it is in no library
   * @param address where its function starts in the mapping; 0 if unknown
   * @param lines the innermost first
   */
  record Location(int mapping, long address, String frameType, String kind, List<Line> lines) {}

  final Table<String> strings = new Table<>();
  final Table<Function> functions = new Table<>();
  final Table<Location> locations = new Table<>();
  final Table<Mapping> mappings = new Table<>();

  private final ViewOptions options;

  Symbols(ViewOptions options) {
    this.options = options;
  }

  /**
   * The text's index in the string table. The text is made {@link SafeText}, because consumers
   * print it and require valid UTF-8.
   */
  int string(String text) {
    return text.isEmpty() ? 0 : strings.number(SafeText.of(text));
  }

  Message valueType(String name, String unit) throws IOException {
    return new Message().number(TYPE_NAME, string(name)).number(TYPE_UNIT, string(unit));
  }

  /** Turns the stacks of one view into locations. */
  final class Stacks {
    private final View view;
    private final int[] functionByFrame;
    private final int[] locationByStack;

    /** For each stack, the stack that remains when its innermost physical frame is removed. */
    private final int[] callerByStack;

    Stacks(View view) {
      this.view = view;
      functionByFrame = new int[view.frames().size()];
      locationByStack = new int[view.stacks().size()];
      callerByStack = new int[view.stacks().size()];
    }

    /** The stack's location ids, innermost first. */
    long[] locations(int stack) {
      LongStream.Builder numbers = LongStream.builder();
      for (int at = stack; at != StackTable.EMPTY; at = callerByStack[at]) {
        if (locationByStack[at] == 0) {
          locate(at);
        }
        numbers.add(locationByStack[at]);
      }
      return numbers.build().toArray();
    }

    private void locate(int stack) {
      List<Line> lines = new ArrayList<>(List.of(line(stack)));
      int at = stack;
      while (isInlinedInParent(at)) {
        at = view.stacks().parent(at);
        lines.add(line(at));
      }
      Frame physical = frame(at);
      locationByStack[stack] =
          locations.number(
              new Location(
                  mapping(physical),
                  physical.routine().start(),
                  frameType(physical),
                  physical.kindName(),
                  lines));
      callerByStack[stack] = view.stacks().parent(at);
    }

    /** A stack that is cut, or incomplete, may start with an inlined frame. */
    private boolean isInlinedInParent(int stack) {
      int parent = view.stacks().parent(stack);
      return InlinedCode.isPartOfCaller(frame(stack))
          && parent != StackTable.EMPTY
          && frame(parent).isManaged();
    }

    private Line line(int stack) {
      int frame = view.stacks().frame(stack);
      if (functionByFrame[frame] == 0) {
        functionByFrame[frame] = function(frame(stack));
      }
      return new Line(functionByFrame[frame], Math.max(0, frame(stack).line()));
    }

    private Frame frame(int stack) {
      return view.frames().get(view.stacks().frame(stack));
    }
  }

  private int function(Frame frame) {
    Routine routine = frame.routine();
    int name = string(FrameNames.asInSource(frame, options));
    int systemName =
        frame.isManaged() && !routine.signature().isEmpty()
            ? string(
                routine.owner()
                    + frame.runtime().memberSeparator()
                    + routine.name()
                    + routine.signature())
            : 0;
    // If the name and the system name are equal, pprof tries to demangle it, and drops parts of it.
    return functions.number(
        new Function(name, systemName == name ? 0 : systemName, string(sourcePath(frame))));
  }

  /** The source file with its package's folders, so that {@code pprof -source_path} finds it. */
  private static String sourcePath(Frame frame) {
    String owner = frame.routine().owner();
    String file = frame.routine().sourceFile();
    return frame.isJava() && !file.isEmpty()
        ? owner.substring(0, owner.lastIndexOf('/') + 1) + file
        : file;
  }

  /** The frame type in OpenTelemetry's semantic conventions; empty for a frame that is not code. */
  private static String frameType(Frame frame) {
    return switch (frame.kind()) {
      case NATIVE, CPP -> "native";
      case KERNEL -> "kernel";
      default -> frame.runtime().frameType();
    };
  }

  private int mapping(Frame frame) {
    String library =
        switch (frame.kind()) {
          case KERNEL -> KERNEL;
          case NATIVE, CPP -> frame.routine().owner();
          default -> "";
        };
    if (library.isEmpty()) {
      return 0;
    }
    FunctionAddress address = frame.routine().address();
    int file = string(library);
    return mappings.number(
        address == null ? Mapping.named(file) : new Mapping(file, address.segment()));
  }
}
