package dev.jfathom.formats.jfr;

import java.util.List;

/**
 * The types that jfathom writes. async-profiler's converter reads the fields of the standard types
 * by position, so those fields must keep their order, and none may be added.
 *
 * <p>A field is a type and a name. {@code *} refers to a constant, {@code []} is an array, and a
 * third word is one of {@code MetadataWriter}'s units.
 */
public enum Schema {
  BOOLEAN(Role.VALUE, "boolean"),
  INT(Role.VALUE, "int"),
  LONG(Role.VALUE, "long"),
  STRING(Role.VALUE, "java.lang.String"),

  LABEL(Role.ANNOTATION, "jdk.jfr.Label", "STRING value"),
  CONTENT_TYPE(Role.ANNOTATION, "jdk.jfr.ContentType"),
  TIMESTAMP(Role.UNIT, "jdk.jfr.Timestamp", "STRING value"),
  TIMESPAN(Role.UNIT, "jdk.jfr.Timespan", "STRING value"),
  DATA_AMOUNT(Role.UNIT, "jdk.jfr.DataAmount", "STRING value"),

  SYMBOL(Role.WRAPPER, "jdk.types.Symbol", "STRING string"),
  FRAME_TYPE(Role.WRAPPER, "jdk.types.FrameType", "STRING description"),
  THREAD_STATE(Role.WRAPPER, "jdk.types.ThreadState", "STRING name"),
  THREAD(
      Role.VALUE,
      "java.lang.Thread",
      "STRING osName, LONG osThreadId, STRING javaName, LONG javaThreadId"),
  CLASS_LOADER(Role.VALUE, "jdk.types.ClassLoader", "CLASS* type, SYMBOL* name"),
  PACKAGE(Role.VALUE, "jdk.types.Package", "SYMBOL* name"),
  CLASS(
      Role.VALUE,
      "java.lang.Class",
      "CLASS_LOADER* classLoader, SYMBOL* name, PACKAGE* package, INT modifiers"),
  METHOD(
      Role.VALUE,
      "jdk.types.Method",
      "CLASS* type, SYMBOL* name, SYMBOL* descriptor, INT modifiers, BOOLEAN hidden"),
  STACK_FRAME(
      Role.VALUE,
      "jdk.types.StackFrame",
      "METHOD* method, INT lineNumber, INT bytecodeIndex, FRAME_TYPE* type"),
  STACK_TRACE(Role.VALUE, "jdk.types.StackTrace", "BOOLEAN truncated, STACK_FRAME[] frames"),

  /** A {@code FrameRuntime} other than Java. */
  RUNTIME(
      Role.VALUE,
      "jfathom.types.Runtime",
      "STRING name, STRING frameType, STRING namespaceSeparator, STRING memberSeparator"),
  /** A {@code CodeSegment}, which the native functions of one binary share. */
  SEGMENT(
      Role.VALUE, "jfathom.types.Segment", "STRING buildId, LONG start, LONG end, LONG fileOffset"),
  /**
   * Adds exact details to the standard method constant with the same key. A null field means that
   * the standard constant's value applies. A method or stub with no runtime belongs to Java.
   */
  EXACT_METHOD(
      Role.VALUE,
      "jfathom.types.Method",
      "STRING kind, STRING owner, STRING name, STRING signature, STRING sourceFile",
      "RUNTIME* runtime, SEGMENT* segment, LONG address"),
  /** Adds exact details to the standard thread constant with the same key, in the same way. */
  EXACT_THREAD(
      Role.VALUE, "jfathom.types.Thread", "INT pid, INT serial, STRING name, STRING program"),

  EXECUTION_SAMPLE(Role.EVENT, "jdk.ExecutionSample", Shared.SAMPLE),
  WALL_CLOCK_SAMPLE(
      Role.EVENT, "profiler.WallClockSample", Shared.SAMPLE, "INT samples, LONG timeSpan span"),
  ALLOCATION_IN_BUFFER(
      Role.EVENT, "jdk.ObjectAllocationInNewTLAB", Shared.ALLOCATION, "LONG tlabSize bytes"),
  ALLOCATION_OUTSIDE_BUFFER(Role.EVENT, "jdk.ObjectAllocationOutsideTLAB", Shared.ALLOCATION),
  /**
   * Duplicates each event of the two types above for {@code jfr view}, which finds a type by its
   * simple name. Under the JDK's own name, async-profiler's converter would count the bytes a
   * second time.
   */
  ALLOCATION_FOR_VIEWS(
      Role.EVENT,
      "jfathom.ObjectAllocationSample",
      Shared.TIME + Shared.PLACE,
      "CLASS* objectClass, LONG weight bytes"),
  MONITOR_ENTER(
      Role.EVENT,
      "jdk.JavaMonitorEnter",
      Shared.WAIT,
      "CLASS* monitorClass, THREAD* previousOwner, LONG address"),
  THREAD_PARK(
      Role.EVENT,
      "jdk.ThreadPark",
      Shared.WAIT,
      "CLASS* parkedClass, LONG timeout nanos, LONG until date, LONG address"),
  ACTIVE_SETTING(
      Role.EVENT, "jdk.ActiveSetting", Shared.TIME, "LONG id, STRING name, STRING value"),
  JVM_INFORMATION(
      Role.EVENT,
      "jdk.JVMInformation",
      Shared.TIME,
      "STRING jvmName, STRING jvmVersion, STRING jvmArguments, STRING jvmFlags",
      "STRING javaArguments, LONG jvmStartTime date, LONG pid"),

  /** One in each chunk. The lost samples and the CPU time are those of this chunk alone. */
  RECORDING(
      Role.EVENT,
      "jfathom.Recording",
      Shared.TIME,
      "INT formatVersion, INT pid, STRING program, STRING runtime, STRING engine",
      "LONG lostSamples, LONG targetCpuTime nanos, STRING start"),
  /**
   * The last event of each chunk. The checksum is the CRC-32C of the first {@code checkedBytes}
   * bytes after the header.
   */
  CHUNK_END(
      Role.EVENT, "jfathom.ChunkEnd", Shared.TIME, "STRING end, INT checkedBytes, INT checksum"),
  /** One for each recorded time span, in a profile that was joined from several. */
  JOINED(Role.EVENT, "jfathom.JoinedRecording", Shared.TIME, "LONG duration span, BOOLEAN resumes"),
  /** A finding. The text is for other tools, and for releases that do not know the kind. */
  NOTE(
      Role.EVENT,
      "jfathom.Note",
      Shared.TIME,
      "STRING text, STRING kind, STRING event, STRING fields"),
  /** One in each chunk for each series, in their order. */
  SERIES(Role.EVENT, "jfathom.Series", Shared.TIME, "STRING kind, STRING name, LONG interval"),
  /** A sample of a series whose standard event type is already used by another series. */
  OTHER_SAMPLE(Role.EVENT, "jfathom.Sample", Shared.SAMPLE),
  /**
   * Consecutive samples that found a thread waiting for a lock. They may span many short waits, so
   * they are not written as {@link #MONITOR_ENTER} or {@link #THREAD_PARK}, which each mean a
   * single timed wait.
   */
  LOCK_SAMPLE(
      Role.EVENT,
      "jfathom.LockSample",
      Shared.TIME + Shared.PLACE,
      "CLASS* lockClass, THREAD_STATE* state, INT samples"),
  /**
   * Announces that the next {@code events} sample events form one row, and carries the row's values
   * that those events have no fields for.
   */
  ROW(
      Role.EVENT,
      "jfathom.Row",
      Shared.TIME,
      "INT events, INT series, INT samples, LONG weight, STRING state");

  /** Increase this when an older jfathom would misread a file. Adding fields or types is safe. */
  public static final int FORMAT_VERSION = 2;

  /** The descriptor that async-profiler gives to code that is not a Java method. */
  public static final String NATIVE_DESCRIPTOR = "()L;";

  public static final String KERNEL_DESCRIPTOR = "(Lk;)L;";

  /** The first id of our types. Lower ids have fixed meanings. */
  private static final int FIRST_ID = 20;

  public enum Role {
    VALUE,
    /** A type with a single field, which readers show as that field's value. */
    WRAPPER,
    ANNOTATION,
    /** An annotation that says how to read a number. */
    UNIT,
    EVENT
  }

  private static final class Shared {
    static final String TIME = "LONG startTime time";
    static final String SAMPLE =
        TIME + ", THREAD* sampledThread, STACK_TRACE* stackTrace, THREAD_STATE* state";
    static final String PLACE = ", THREAD* eventThread, STACK_TRACE* stackTrace";
    static final String ALLOCATION =
        TIME + PLACE + ", CLASS* objectClass, LONG allocationSize bytes";
    static final String WAIT = TIME + ", LONG duration span" + PLACE;
  }

  public final Role role;
  public final String typeName;
  private final String fields;

  Schema(Role role, String typeName, String... fields) {
    this.role = role;
    this.typeName = typeName;
    this.fields = String.join(", ", fields);
  }

  /** The type's id. Readers find types by name, so ids may change between releases. */
  @SuppressWarnings("EnumOrdinal")
  public int id() {
    return FIRST_ID + ordinal();
  }

  public List<String> fields() {
    return fields.isEmpty() ? List.of() : List.of(fields.split(", ", -1));
  }
}
