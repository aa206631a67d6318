package dev.jfathom.formats.jfr;

import dev.jfathom.core.frame.FrameKind;

/** The frame types that other tools know. async-profiler's converter identifies them by key. */
public enum FrameType {
  INTERPRETED(0, "Interpreted", FrameKind.INTERPRETED),
  COMPILED(1, "JIT compiled", FrameKind.COMPILED),
  INLINED(2, "Inlined", FrameKind.INLINED),
  NATIVE(3, "Native", FrameKind.NATIVE),
  CPP(4, "C++", FrameKind.CPP),
  KERNEL(5, "Kernel", FrameKind.KERNEL),
  BASELINE(6, "C1 compiled", FrameKind.BASELINE);

  /**
   * The name that {@link Schema#EXACT_METHOD} stores for an unknown tier, unchanged since format 1.
   */
  public static final String UNKNOWN_TIER = "JAVA";

  public final int key;
  public final String description;
  public final FrameKind kind;

  FrameType(int key, String description, FrameKind kind) {
    this.key = key;
    this.description = description;
    this.kind = kind;
  }

  public static FrameType nearestTo(FrameKind kind) {
    for (FrameType type : values()) {
      if (type.kind == kind) {
        return type;
      }
    }
    return kind.isTier() ? COMPILED : NATIVE;
  }

  public static FrameKind kindOf(String description) {
    for (FrameType type : values()) {
      if (type.description.equals(description)) {
        return type.kind;
      }
    }
    return FrameKind.UNKNOWN_TIER;
  }
}
