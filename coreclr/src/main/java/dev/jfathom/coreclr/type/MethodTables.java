package dev.jfathom.coreclr.type;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.metadata.TypeNames;
import org.jspecify.annotations.Nullable;

/** Reads MethodTables, which are the runtime's types (vm/methodtable.h). */
public final class MethodTables {
  public static final int NO_FIELD = -1;

  private static final int CATEGORY_ARRAY_MASK = 0xc0000;
  private static final int CATEGORY_ARRAY = 0x80000;

  /** In EEClassOrCanonMT: the pointer is that of the type with which this one shares its code. */
  private static final long IS_CANONICAL_TYPE = 3;

  private static final int TOKEN_SHIFT = 8;
  private static final int ROW_MASK = (1 << 24) - 1;
  private static final int FIELD_OFFSET_MASK = (1 << 27) - 1;
  private static final int MAX_FIELDS = 64;

  // In release 8, flags tell which optional pointers a type has. Two of them fit into the type, and
  // the others follow its table of virtual methods, which has a pointer for every eight.
  private static final int HAS_OTHER_MODULE = 0x10;
  private static final int POINTERS_IN_TYPE = 2;
  private static final int VIRTUALS_PER_POINTER = 8;

  private final MemoryReader memory;
  private final Layout layout;
  private final Modules modules;
  private final int flagsAt;
  private final int flags2At;
  private final int tokenAt;
  private final int moduleAt;
  private final int classAt;

  public MethodTables(MemoryReader memory, Layout layout, Modules modules) {
    this.memory = memory;
    this.layout = layout;
    this.modules = modules;
    flagsAt = layout.offset("MethodTable.MTFlags");
    flags2At = layout.offset("MethodTable.MTFlags2");
    tokenAt = layout.optional("MethodTable.Token");
    moduleAt = layout.offset("MethodTable.Module");
    classAt = layout.offset("MethodTable.EEClassOrCanonMT");
  }

  /** The type's row in the metadata of {@link #assemblyOf}. */
  public int rowOf(long type) {
    return tokenAt == Layout.ABSENT
        ? memory.s32(type + flags2At) >>> TOKEN_SHIFT
        : memory.u16(type + tokenAt);
  }

  /** The assembly that defines a type. See {@link Modules#of}. */
  public @Nullable Assembly assemblyOf(long type, boolean isPermanent) {
    return modules.of(moduleOf(type), isPermanent);
  }

  /** As in C#; empty if there is no type at the address. */
  public String nameOf(long type) {
    if ((memory.s32(type + flagsAt) & CATEGORY_ARRAY_MASK) == CATEGORY_ARRAY) {
      return "System.Array";
    }
    Assembly assembly = assemblyOf(type, /* isPermanent= */ false);
    return assembly == null ? "" : new TypeNames(assembly.metadata()).of(rowOf(type));
  }

  /** The offset in an object of a field that the type itself declares, or {@link #NO_FIELD}. */
  public int offsetOfField(long type, String name) {
    Assembly assembly = layout.has("FieldDesc.!") ? assemblyOf(type, false) : null;
    if (assembly == null) {
      return NO_FIELD;
    }
    long field = memory.word(memory.word(type + classAt) + layout.offset("EEClass.FieldDescList"));
    for (int i = 0; i < MAX_FIELDS; i++, field += layout.offset("FieldDesc.!")) {
      if (memory.word(field + layout.offset("FieldDesc.MTOfEnclosingClass")) != type) {
        break;
      }
      int row = memory.s32(field + layout.offset("FieldDesc.DWord1")) & ROW_MASK;
      if (assembly.metadata().fieldName(row).equals(name)) {
        int offset = memory.s32(field + layout.offset("FieldDesc.DWord2")) & FIELD_OFFSET_MASK;
        return Long.BYTES + offset;
      }
    }
    return NO_FIELD;
  }

  /**
   * In release 8 the field has the module that an instantiation such as {@code List<Order>} was
   * loaded into. If another module defines the type, an optional pointer tells which.
   */
  private long moduleOf(long type) {
    if (tokenAt == Layout.ABSENT) {
      return memory.word(type + moduleAt);
    }
    long shared = memory.word(type + classAt);
    long canonical = (shared & IS_CANONICAL_TYPE) == 0 ? type : shared & ~IS_CANONICAL_TYPE;
    int flags = memory.u16(canonical + flags2At);
    if ((flags & HAS_OTHER_MODULE) == 0) {
      return memory.word(canonical + moduleAt);
    }
    int index = Integer.bitCount(flags & (HAS_OTHER_MODULE - 1));
    int virtuals = memory.u16(canonical + layout.offset("MethodTable.NumVirtuals"));
    index += index < POINTERS_IN_TYPE ? 0 : Math.ceilDiv(virtuals, VIRTUALS_PER_POINTER);
    return memory.word(
        canonical + layout.offset("MethodTable.PerInstInfo") + (long) index * Long.BYTES);
  }
}
