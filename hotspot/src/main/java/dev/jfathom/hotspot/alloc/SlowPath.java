package dev.jfathom.hotspot.alloc;

import java.util.List;

/**
 * The functions that the VM calls when an object does not fit in its thread's TLAB, whether or not
 * anything listens (allocTracer.hpp, 8 to 25):
 *
 * <pre>
 * send_allocation_in_new_tlab (class, object, TLAB's bytes, object's bytes, thread)
 * send_allocation_outside_tlab(class, object, object's bytes, thread)
 * </pre>
 *
 * In 8 the names end in {@code _event}, and builds without JFR pass no object and no thread.
 */
public enum SlowPath {
  NEW_TLAB("27send_allocation_in_new_tlabE", "33send_allocation_in_new_tlab_eventE"),
  OUTSIDE_TLAB("28send_allocation_outside_tlabE", "34send_allocation_outside_tlab_eventE");

  /** What the mangled name of each starts with. */
  public static final String PREFIX = "_ZN11AllocTracer";

  public static final int CLASS_ARGUMENT = 0;

  /** Only where the sizes come after it. */
  public static final int OBJECT_ARGUMENT = 1;

  @SuppressWarnings("ImmutableEnumChecker") // List.of makes it so.
  private final List<String> names;

  SlowPath(String... names) {
    this.names = List.of(names);
  }

  /** A dot marks a piece that the compiler has split off. */
  public boolean isNamed(String symbol) {
    return !symbol.contains(".") && names.stream().anyMatch(n -> symbol.startsWith(PREFIX + n));
  }

  public static boolean isOutsideTlab(String symbol) {
    return symbol.contains("outside_tlab");
  }

  /** Which argument of the function with this symbol is the first number of bytes. */
  public static int firstSizeArgument(String symbol) {
    return symbol.contains("HeapWord") ? 2 : 1;
  }
}
