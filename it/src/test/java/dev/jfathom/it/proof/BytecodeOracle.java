package dev.jfathom.it.proof;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.Routine;
import java.lang.classfile.ClassModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.AccessFlag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Says from class files alone whether a stack is possible: each caller must be at a bytecode that
 * can reach its callee, and the outermost frame must be where a thread begins.
 */
final class BytecodeOracle {
  enum Verdict {
    POSSIBLE,
    IMPOSSIBLE,
    /** The caller has no bytecode on disk, or calls whatever it is handed. */
    UNKNOWN;

    static Verdict of(boolean possible) {
      return possible ? POSSIBLE : IMPOSSIBLE;
    }
  }

  private static final String INVOKE_PACKAGE = "java/lang/invoke/";
  private static final String LAMBDA = "$$Lambda";

  /** Classes that the JDK makes at run time. The holders on disk are made again for its archive. */
  private static final Pattern GENERATED =
      Pattern.compile(
          ".*\\$\\$(Lambda|TypeSwitch|StringConcat).*|.*/\\$Proxy\\d+"
              + "|(sun|jdk/internal)/reflect/Generated\\w+"
              + "|java/lang/invoke/(LambdaForm\\$[A-Z]+(/\\d+)?|\\w+\\$(Holder|Species_\\w+))");

  /** A lambda's class converts the arguments and the result. */
  private static final Pattern BOXING =
      Pattern.compile(
          "java/lang/(Boolean|Byte|Character|Short|Integer|Long|Float|Double)\\.(valueOf|\\w+Value)");

  /** What the VM calls to load, link and initialise what a bytecode names, and to finalise. */
  private static final Pattern VM_SERVICE =
      Pattern.compile(
          ".*\\.(<clinit>|loadClass)|java/lang/invoke/MethodHandleNatives\\.\\w+"
              + "|java/lang/ClassLoader\\.(addClass|checkPackageAccess)"
              + "|java/lang/ref/Finalizer\\.register");

  /** These method handle intrinsics jump to their target, and leave no frame. */
  private static final Pattern JUMP = Pattern.compile("invokeBasic|linkTo\\w+");

  private static final Set<String> HANDLES =
      Set.of(INVOKE_PACKAGE + "MethodHandle", INVOKE_PACKAGE + "VarHandle");

  private final ClassFiles classes;
  private final Map<Call, Verdict> verdicts = new HashMap<>();

  BytecodeOracle(ClassFiles classes) {
    this.classes = classes;
  }

  /** What is impossible about a stack that claims to be whole, outermost frame first. */
  Optional<String> fault(List<Frame> stack) {
    Optional<Frame> root = stack.stream().filter(frame -> frame.isManaged()).findFirst();
    if (root.isPresent() && !isThreadEntry(root.get().routine())) {
      return Optional.of("no thread begins at " + Call.describe(root.get()));
    }
    return Call.in(stack).stream()
        .filter(call -> judge(call) == Verdict.IMPOSSIBLE)
        .findFirst()
        .map(Call::toString);
  }

  Verdict judge(Call call) {
    return verdicts.computeIfAbsent(call, this::decide);
  }

  private boolean isThreadEntry(Routine root) {
    return switch (root.name() + root.signature()) {
      case "main([Ljava/lang/String;)V" -> true;
      case "run()V", "exit()V" -> classes.isSubtype(root.owner(), "java/lang/Thread");
      default -> false;
    };
  }

  private Verdict decide(Call call) {
    Routine caller = call.caller().routine();
    Routine callee = call.callee().routine();
    if (!isGenerated(callee) && !isIntrinsic(callee) && classes.find(callee).isEmpty()) {
      return Verdict.IMPOSSIBLE;
    }
    if (isGenerated(caller)) {
      boolean ofLambda = caller.owner().contains(LAMBDA) && !call.throughVm();
      return ofLambda ? fromLambda(caller, callee) : Verdict.UNKNOWN;
    }
    MethodModel method = classes.find(caller).orElse(null);
    if (method == null) {
      return Verdict.IMPOSSIBLE;
    }
    if (method.flags().has(AccessFlag.NATIVE)) {
      return call.throughVm() ? Verdict.UNKNOWN : Verdict.IMPOSSIBLE;
    }
    return ClassFiles.instructionAt(method, call.caller().bytecodeIndex())
        .map(at -> call.throughVm() ? Verdict.of(vmCalls(callee)) : from(at, callee))
        .orElse(Verdict.IMPOSSIBLE);
  }

  private Verdict from(Instruction instruction, Routine callee) {
    return switch (instruction) {
      case InvokeDynamicInstruction _ -> Verdict.of(isLinker(callee));
      case InvokeInstruction invoke when isPolymorphic(invoke.method()) ->
          JUMP.matcher(invoke.name().stringValue()).matches()
              ? Verdict.UNKNOWN
              : Verdict.of(isLinker(callee));
      case InvokeInstruction invoke -> {
        Opcode opcode = invoke.opcode();
        boolean virtual = opcode == Opcode.INVOKEVIRTUAL || opcode == Opcode.INVOKEINTERFACE;
        yield Verdict.of(reaches(invoke.method(), virtual, callee));
      }
      default -> Verdict.IMPOSSIBLE;
    };
  }

  /** A lambda's class is named after its host, which has a handle to the method that it calls. */
  private Verdict fromLambda(Routine lambda, Routine callee) {
    String name = lambda.owner();
    ClassModel host = classes.find(name.substring(0, name.indexOf(LAMBDA))).orElse(null);
    if (host == null) {
      return Verdict.UNKNOWN;
    }
    for (PoolEntry entry : host.constantPool()) {
      if (entry instanceof MethodHandleEntry handle && reaches(handle.reference(), true, callee)) {
        return Verdict.POSSIBLE;
      }
    }
    boolean construction =
        callee.name().equals("<init>")
            && (callee.owner().equals(name) || callee.owner().equals("java/lang/Object"));
    return Verdict.of(construction || BOXING.matcher(fullName(callee)).matches());
  }

  private boolean reaches(MemberRefEntry declared, boolean virtual, Routine callee) {
    if (!declared.name().equalsString(callee.name())
        || !declared.type().equalsString(callee.signature())) {
      return false;
    }
    String owner = declared.owner().asInternalName();
    if (callee.name().equals("<init>")) {
      return owner.equals(callee.owner());
    }
    if (classes.isSubtype(owner, callee.owner())) {
      return true;
    }
    // Any subclass can join a class and an interface that are unrelated themselves.
    return virtual
        && (classes.isSubtype(callee.owner(), owner)
            || isGenerated(callee)
            || classes.isInterface(owner)
            || classes.isInterface(callee.owner()));
  }

  /** Nearly any bytecode can need a class, if only for a handler, or raise an exception. */
  private boolean vmCalls(Routine callee) {
    return VM_SERVICE.matcher(fullName(callee)).matches()
        || (callee.name().equals("<init>")
            && classes.isSubtype(callee.owner(), "java/lang/Throwable"));
  }

  /** The VM links a dynamic call site or a polymorphic method to one of these adapters. */
  private static boolean isLinker(Routine callee) {
    return callee.owner().startsWith(INVOKE_PACKAGE)
        && (isGenerated(callee) || callee.owner().endsWith("/VarHandleGuards"));
  }

  private boolean isPolymorphic(MemberRefEntry method) {
    String owner = method.owner().asInternalName();
    return HANDLES.contains(owner)
        && classes.find(owner).orElseThrow().methods().stream()
            .filter(declared -> declared.methodName().equalsString(method.name().stringValue()))
            .anyMatch(declared -> declared.flags().has(AccessFlag.NATIVE));
  }

  /** The VM makes a copy of each for every descriptor that it is called with. */
  static boolean isIntrinsic(Routine routine) {
    return HANDLES.contains(routine.owner()) && JUMP.matcher(routine.name()).matches();
  }

  private static boolean isGenerated(Routine routine) {
    return GENERATED.matcher(routine.owner()).matches();
  }

  private static String fullName(Routine routine) {
    return routine.owner() + "." + routine.name();
  }
}
