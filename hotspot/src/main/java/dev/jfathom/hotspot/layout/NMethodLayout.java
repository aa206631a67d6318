package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import org.jspecify.annotations.Nullable;

/**
 * Compiled methods (nmethod.hpp). Their debug information has moved twice:
 *
 * <pre>
 * 8-22   blob: ... | metadata | scopes | PcDescs | dependencies ...
 * 23-24  blob: ... | metadata         immutable data: ... | PcDescs | scopes
 * 25     mutable data: relocations | metadata; immutable data as in 23
 * </pre>
 *
 * The code ends with stubs and handlers. A deoptimised frame returns to the place marked {@code ^}.
 *
 * <pre>
 * 8-25     call stubs | exception handler          | ^ call the deoptimisation blob
 * 26-27    call stubs | exception handler, C1 only | call the deoptimisation blob ^ jump back
 * </pre>
 */
public final class NMethodLayout {
  private static final String DEOPT_ENTRY = "nmethod::_deopt_handler_entry_offset";

  /** The size of a direct call on x86-64. On aarch64 this many bytes hold one instruction, too. */
  private static final int CALL_SIZE = 5;

  /** Where one method's debug information is. */
  public record Tables(long metadata, long scopes, long pcDescs, long pcDescsEnd) {}

  public final Field method;
  public final Field compileId;
  public final Field compileLevel;
  public final Field entryBytecode;
  public final Field stubOffset;

  /** Negative if the method has no exception handler. */
  public final Field exceptionHandlerOffset;

  public final Field originalPcOffset;
  public final Location deoptHandler;

  /** How many bytes of the deoptimisation handler come before its entry. */
  public final int deoptBytesBeforeEntry;

  /** The handler for frames that wait for a method handle; gone after 25. */
  public final @Nullable Location methodHandleDeoptHandler;

  public final int pcDescSize;
  public final Field pcDescOffset;
  public final Field pcDescScope;

  private final Location scopes;
  private final Field pcDescsOffset;
  private final Field pcDescsEndOffset;
  private final Field metadataOffset;
  private final Field dataOffset;
  private final @Nullable Field immutableData;
  private final @Nullable Field mutableData;

  NMethodLayout(VmStructs structs) {
    method = structs.field("nmethod::_method", "CompiledMethod::_method");
    compileId = structs.field("nmethod::_compile_id");
    compileLevel = structs.field("nmethod::_comp_level");
    entryBytecode = structs.field("nmethod::_entry_bci");
    stubOffset = structs.field("nmethod::_stub_offset");
    exceptionHandlerOffset = structs.field("nmethod::_exception_offset");
    originalPcOffset = structs.field("nmethod::_orig_pc_offset");
    deoptHandler =
        Location.find(
            structs,
            "CompiledMethod::_deopt_handler_begin",
            DEOPT_ENTRY,
            "nmethod::_deopt_handler_offset",
            "nmethod::_deoptimize_offset");
    deoptBytesBeforeEntry = structs.has(DEOPT_ENTRY) ? CALL_SIZE : 0;
    String handlerPointer = "CompiledMethod::_deopt_mh_handler_begin";
    Field handler =
        structs.fieldIfPresent(
            handlerPointer, "nmethod::_deopt_mh_handler_offset", "nmethod::_deoptimize_mh_offset");
    methodHandleDeoptHandler =
        handler == null ? null : new Location(handler, structs.has(handlerPointer));
    pcDescSize = Math.max(1, structs.size("PcDesc"));
    pcDescOffset = structs.field("PcDesc::_pc_offset");
    pcDescScope = structs.field("PcDesc::_scope_decode_offset");

    immutableData = structs.fieldIfPresent("nmethod::_immutable_data");
    mutableData = structs.fieldIfPresent("CodeBlob::_mutable_data");
    dataOffset = structs.field("CodeBlob::_data_offset");
    scopes =
        Location.find(
            structs, "CompiledMethod::_scopes_data_begin", "nmethod::_scopes_data_offset");
    pcDescsOffset = structs.field("nmethod::_scopes_pcs_offset");
    pcDescsEndOffset =
        structs.field(
            immutableData == null
                ? "nmethod::_dependencies_offset"
                : "nmethod::_scopes_data_offset");
    metadataOffset =
        structs.field(
            mutableData == null ? "nmethod::_metadata_offset" : "CodeBlob::_relocation_size");
  }

  public Tables tables(MemoryReader memory, long blob) {
    long base = immutableData == null ? blob : immutableData.read(memory, blob);
    long metadataBase = blob;
    if (mutableData != null) {
      metadataBase = mutableData.read(memory, blob);
    } else if (immutableData != null) {
      metadataBase += dataOffset.readInt(memory, blob);
    }
    return new Tables(
        metadataBase + metadataOffset.readInt(memory, blob),
        scopes.read(memory, blob, base),
        base + pcDescsOffset.readInt(memory, blob),
        base + pcDescsEndOffset.readInt(memory, blob));
  }
}
