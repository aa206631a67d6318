package dev.jfathom.it.fuzz;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.metadata.Metadata;
import dev.jfathom.coreclr.metadata.MethodNames;
import dev.jfathom.coreclr.metadata.PortablePdb;
import dev.jfathom.pe.DebugDirectory;
import dev.jfathom.pe.PeImage;
import dev.jfathom.pe.RuntimeFunction;
import dev.jfathom.pe.UnwindCodes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;

/**
 * PE headers, unwind codes, .NET's metadata and portable PDBs. The input is an assembly or a PDB.
 * The examples are builds of the C# workloads.
 */
final class AssemblyParser implements Parser {
  private static final int TYPES = 40;
  private static final int METHODS = 120;
  private static final int UNWOUND_PLACES = 64;

  /** Where the examples' PDB has its GUID. */
  private static final int GUID_AT = 0x7c;

  @Override
  public List<byte[]> examples() throws IOException {
    return Examples.in("assembly");
  }

  @Override
  public boolean read(byte[] input) {
    Memory bytes = Memory.of(MemorySegment.ofArray(input));
    MemoryReader memory = new MemoryReader(bytes, Long.BYTES);
    for (int i = 0; i < UNWOUND_PLACES; i++) {
      long at = (long) input.length * i / UNWOUND_PLACES;
      UnwindCodes.ruleAt(memory, new RuntimeFunction(0, at, input.length, at), at + i, false);
    }
    byte[] guid = memory.bytes(GUID_AT, 16);
    boolean found = guid != null && hasLines(bytes, HexFormat.of().formatHex(guid));
    for (PeImage.Placement placement : PeImage.Placement.values()) {
      PeImage image = PeImage.at(memory, 0, placement);
      found |= image != null && hasNames(image);
    }
    return found;
  }

  private static boolean hasNames(PeImage image) {
    byte[] embedded = DebugDirectory.embeddedPdbOf(image);
    for (DebugDirectory.Pdb pdb : DebugDirectory.pdbsOf(image)) {
      if (embedded != null) {
        hasLines(Memory.of(MemorySegment.ofArray(embedded)), pdb.guid());
      }
    }
    Metadata metadata = Metadata.of(image);
    boolean found = false;
    for (int method = 0; metadata != null && method < METHODS; method++) {
      metadata.fieldName(method);
      found |= MethodNames.of(metadata, method % TYPES, method).name().matches("Call|Start");
    }
    return found;
  }

  private static boolean hasLines(Memory bytes, String guid) {
    PortablePdb pdb = PortablePdb.open(bytes, guid);
    boolean found = false;
    for (int method = 0; pdb != null && method < METHODS; method++) {
      PortablePdb.Place place = pdb.placeOf(method, method);
      found |= place != null && place.file().equals("Split.cs");
    }
    return found;
  }
}
