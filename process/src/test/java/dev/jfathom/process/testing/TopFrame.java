package dev.jfathom.process.testing;

import static java.util.stream.Collectors.joining;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.core.arch.i386.I386;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.unwind.FrameConventions;
import dev.jfathom.process.replay.NamedStack;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/**
 * The kinds of fixture. Each is recorded in one phase of TopFrames and picked by its top frame
 * alone, so that its callers are free to contradict the truth that TopFrames states.
 */
public enum TopFrame {
  INTERPRETED(
      "interpreter",
      "interpreted TopFrames.interpretedLeaf:\\d+ @[1-9]",
      "interpreted TopFrames.interpretedLoop;interpreted TopFrames.interpretedLeaf"),
  INTERPRETER_ENTRY(
      "interpreter",
      "interpreted TopFrames.interpretedLeaf:\\d+ @0",
      "interpreted TopFrames.interpretedLoop;interpreted TopFrames.interpretedLeaf",
      (snapshot, _) -> isMethodOnlyInRegister(snapshot)),
  INTERPRETER_EXIT(
      "interpreter",
      "interpreted TopFrames",
      "interpreted TopFrames.interpretedLoop",
      // What follows the leave: pop r13; mov rsp, rbx; jmp r13. Or the ldp of fp and lr.
      atInstruction("415d|488be3|41ffe5", "5e|8be3|ffe6", "fd7bc1a8")),
  ADAPTER("adapter", "stub .*adapters", "TopFrames.crossing;stub I2C/C2I adapters"),
  C1(
      "baseline",
      "baseline TopFrames.apartBaseline:",
      "TopFrames.baseline;baseline TopFrames.apartBaseline"),
  C2_INLINED(
      "inlining",
      "inlined Inlined.leaf\\b.*\n(inlined .*\n)*compiled ",
      "TopFrames.inlining;Inlined.batch;Inlined.loop;Inlined.level1;Inlined.level2;Inlined.level3;"
          + "inlined Inlined.leaf"),
  OSR("osr", "compiled TopFrames.enteredOnce", "compiled TopFrames.enteredOnce"),
  PROLOGUE(
      "calls",
      "compiled TopFrames.apartTiny",
      "TopFrames.calls;compiled TopFrames.apartTiny",
      // push rbp; sub rsp, n; mov [rsp + n], rbp. Or the stp of fp and lr.
      atInstruction("55|4881ec|4883ec|48896c24", "55|83ec|81ec|896c24", "fd7b..a9")),
  EPILOGUE(
      "calls",
      "compiled TopFrames.apartTiny",
      "TopFrames.calls;compiled TopFrames.apartTiny",
      // What follows the add to rsp: pop rbp; three forms of safepoint poll; ja; ret.
      // Or the add to sp that follows the ldp.
      atInstruction("5d|8505|4d8b97|418502|493b|0f87|c3", "5d|c3", "ff.30.91")),
  NATIVE_WRAPPER(
      "vm",
      "compiled java/lang/Runtime.freeMemory",
      "TopFrames.askVm;compiled java/lang/Runtime.freeMemory"),
  LIBJVM(
      "vm",
      "native libjvm.so`JVM_FreeMemory",
      "TopFrames.askVm;java/lang/Runtime.freeMemory;(libjava.so`Java_java_lang_Runtime_freeMemory;)?native"
          + " libjvm.so`JVM_FreeMemory"),
  RUNTIME_STUB("allocation", "stub .*multi", "TopFrames.allocate;stub [^;]*multi[^;]*"),
  ITABLE_STUB("Itable", "stub vtable", "TopFrames.stubs;Stubs.Itable.run;stub vtable chunks"),
  VTABLE_STUB("Vtable", "stub vtable", "TopFrames.stubs;Stubs.Vtable.run;stub vtable chunks"),
  INTRINSIC_STUB("Copy", "stub jbyte", "TopFrames.stubs;Stubs.Copy.run;stub jbyte\\w*_arraycopy"),
  VDSO(
      "Clock",
      "native \\[vdso]",
      "TopFrames.stubs;Stubs.Clock.run;(java/lang/System.nanoTime;)?libjvm.so`os::javaTimeNanos;"
          + "(libc.so.6`\\w*clock_gettime\\w*;)+native \\[vdso]`\\w*(;native \\[vdso]`\\w*)*"),
  JNI_CALLBACK(
      "jni",
      "native libmixed.so`junk_frame_pointer",
      "TopFrames.jni;Mixed.down;libmixed.so`Java_Mixed_down;libmixed.so`relay;"
          + "libjvm.so`jni_CallStaticLongMethod;(libjvm.so`[^;]+;)+stub call_stub;Mixed.callback;"
          + "Mixed.spin;libmixed.so`Java_Mixed_spin;libmixed.so`without_tables;"
          + "libmixed.so`junk_frame_pointer"),
  DEOPTIMIZED(
      "deoptimized",
      "interpreted TopFrames.interpretedHold",
      "TopFrames.deoptimized;compiled TopFrames.apartVictim;interpreted TopFrames.interpretedHold"),
  GC_THREAD(
      "gc",
      "cpp libjvm.so`.*(Mark|mark|Compact|compact|oop_iterate)",
      "libjvm.so`VMThread::run;(libjvm.so`[^;]+;)*libjvm.so`VM_\\w+Collect\\w*::doit"
          + "(;libjvm.so`[^;]+)+");

  private static final String THREAD_START =
      "libc.so.6`\\w*;libc.so.6`\\w*;((libjli.so|java|libjvm.so)`[^;]*;)+";
  private static final String MAIN = "stub call_stub;interpreted TopFrames.main;TopFrames.run;";
  private static final int METHOD_SLOT = -3;
  private static final int SMALL = 1 << 24;
  private static final int LONGEST_OPCODE = 4;

  public final String phase;
  private final Pattern top;
  private final String truth;

  @SuppressWarnings("ImmutableEnumChecker") // Every one is a function with no state.
  private final BiPredicate<StackSnapshot, Memory> position;

  TopFrame(String phase, String top, String truth) {
    this(phase, top, truth, (_, _) -> true);
  }

  /** The truth is a pattern for frames from the outside in, whose kinds may be left out. */
  TopFrame(String phase, String top, String truth, BiPredicate<StackSnapshot, Memory> position) {
    this.phase = phase;
    this.top = Pattern.compile(top);
    this.truth = truth;
    this.position = position;
  }

  public static TopFrame named(String fixtureName) {
    return valueOf(fixtureName.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  public String fixtureName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public boolean isShownBy(StackSnapshot snapshot, NamedStack stack, Memory memory) {
    return top.matcher(stack.text()).lookingAt() && position.test(snapshot, memory);
  }

  /** Whether the stack is complete, and from its root to its top one that the workload can have. */
  public boolean isTrue(NamedStack stack) {
    String whole = THREAD_START + (this == GC_THREAD ? "" : MAIN) + truth;
    String withAnyKinds = "(\\w+ )?" + whole.replaceAll("(?<!\\[\\^);", ";(\\\\w+ )?");
    String frames =
        stack.text().lines().limit(stack.frames().size()).toList().reversed().stream()
            .map(line -> line.replaceFirst("(:\\d+)?( @\\d+)?$", ""))
            .collect(joining(";"));
    return stack.isComplete() && frames.matches(withAnyKinds);
  }

  /** By patterns for the first bytes in hex. */
  private static BiPredicate<StackSnapshot, Memory> atInstruction(
      String x86, String i386, String aarch64) {
    Map<Architecture, String> byCpu =
        Map.of(X86_64.INSTANCE, x86, I386.INSTANCE, i386, Aarch64.INSTANCE, aarch64);
    return (snapshot, memory) -> {
      String hexPrefixes = byCpu.get(snapshot.registers().architecture());
      byte[] code = new byte[LONGEST_OPCODE];
      memory.read(snapshot.registers().pc(), code, 0, code.length);
      return HexFormat.of().formatHex(code).matches("(" + hexPrefixes + ").*");
    };
  }

  /** A method is entered with its address in a register, which on x86 soon holds small numbers. */
  private static boolean isMethodOnlyInRegister(StackSnapshot snapshot) {
    Architecture cpu = snapshot.registers().architecture();
    int register = FrameConventions.of(cpu, Runtime.version().feature()).methodRegister();
    long method = snapshot.registers().get(register);
    return method > SMALL
        && snapshot.word(snapshot.registers().fp() + (long) METHOD_SLOT * cpu.wordSize()) != method;
  }
}
