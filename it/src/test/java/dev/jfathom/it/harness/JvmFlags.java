package dev.jfathom.it.harness;

import java.util.List;

/** Flags that the tests often give a target. */
public final class JvmFlags {
  /** With these, nothing that goes through the attach mechanism or a signal could work. */
  public static final List<String> SEALED = List.of("-XX:+DisableAttachMechanism", "-Xrs");

  /** With these, compiled code says at each instruction which inlined method it belongs to. */
  public static final List<String> EXACT =
      List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints");

  private JvmFlags() {}
}
