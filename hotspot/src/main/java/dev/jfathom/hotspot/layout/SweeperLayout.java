package dev.jfathom.hotspot.layout;

import org.jspecify.annotations.Nullable;

/** What the code cache sweeper, which was removed in JDK 20, keeps in a compiled method. */
public record SweeperLayout(Field state, Field hotness) {
  public static final int IN_USE = 0;

  static final String TRAVERSAL_MARK = "nmethod::_stack_traversal_mark";

  /** The hotness counter is not exported, but follows a field that is (nmethod.hpp, 8 to 19). */
  static @Nullable SweeperLayout find(VmStructs structs) {
    Field mark = structs.fieldIfPresent(TRAVERSAL_MARK);
    return mark == null
        ? null
        : new SweeperLayout(
            new Field(structs.offset("nmethod::_state"), 1),
            new Field(mark.offset() + mark.width(), Integer.BYTES));
  }
}
