package dev.jfathom.pe;

import dev.jfathom.core.memory.MemoryReader;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** The entries of an image that lead to its debug information. */
public final class DebugDirectory {
  private static final int CODE_VIEW = 2;
  private static final int EMBEDDED_PDB = 17;

  // IMAGE_DEBUG_DIRECTORY
  private static final int ENTRY_SIZE = 28;
  private static final int TYPE_AT = 12;
  private static final int DATA_SIZE_AT = 16;
  private static final int DATA_RVA_AT = 20;
  private static final int MAX_ENTRIES = 16;

  // A CodeView entry: "RSDS", a GUID, an age and a path.
  private static final int CODE_VIEW_MAGIC = 0x53445352;
  private static final int GUID_AT = 4;
  private static final int GUID_SIZE = 16;
  private static final int PATH_AT = 24;
  private static final int MAX_PATH = 4096;

  // An embedded PDB: "MPDB", its size, and its bytes in Deflate's format.
  private static final int EMBEDDED_MAGIC = 0x4244504d;
  private static final int INFLATED_SIZE_AT = 4;
  private static final int DEFLATED_AT = 8;
  private static final int MAX_PDB_BYTES = 32 << 20;

  /**
   * A PDB that was written for the image.
   *
   * @param fileName without its folder
   * @param guid in hexadecimal; the PDB has the same
   */
  public record Pdb(String fileName, String guid) {}

  private DebugDirectory() {}

  /** The PDBs that the image names. A precompiled .NET assembly names two. */
  public static List<Pdb> pdbsOf(PeImage image) {
    MemoryReader memory = image.memory();
    List<Pdb> pdbs = new ArrayList<>();
    for (PeImage.Range data : entries(image, CODE_VIEW)) {
      byte[] guid = memory.bytes(data.address() + GUID_AT, GUID_SIZE);
      String path = memory.string(data.address() + PATH_AT, MAX_PATH);
      if (memory.s32(data.address()) == CODE_VIEW_MAGIC && guid != null && path != null) {
        int folderEnd = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'));
        pdbs.add(new Pdb(path.substring(folderEnd + 1), HexFormat.of().formatHex(guid)));
      }
    }
    return pdbs;
  }

  /** The portable PDB inside the image; null if it has none, or one over 32 MiB. */
  public static byte @Nullable [] embeddedPdbOf(PeImage image) {
    MemoryReader memory = image.memory();
    for (PeImage.Range data : entries(image, EMBEDDED_PDB)) {
      int size = memory.s32(data.address() + INFLATED_SIZE_AT);
      boolean fits = size > 0 && Math.max(size, data.size()) <= MAX_PDB_BYTES;
      if (memory.s32(data.address()) == EMBEDDED_MAGIC && fits && data.size() > DEFLATED_AT) {
        byte[] deflated = memory.bytes(data.address() + DEFLATED_AT, data.size() - DEFLATED_AT);
        return deflated == null ? null : inflate(deflated, size);
      }
    }
    return null;
  }

  private static byte @Nullable [] inflate(byte[] deflated, int size) {
    try (Inflater inflater = new Inflater(/* nowrap= */ true)) {
      inflater.setInput(deflated);
      byte[] inflated = new byte[size];
      return inflater.inflate(inflated) == size ? inflated : null;
    } catch (DataFormatException _) {
      return null;
    }
  }

  private static List<PeImage.Range> entries(PeImage image, int type) {
    MemoryReader memory = image.memory();
    PeImage.Range directory = image.directory(PeImage.DEBUG_DIRECTORY);
    List<PeImage.Range> found = new ArrayList<>();
    for (int i = 0; i < Math.min(directory.size() / ENTRY_SIZE, MAX_ENTRIES); i++) {
      long entry = directory.address() + (long) i * ENTRY_SIZE;
      if (memory.s32(entry + TYPE_AT) == type) {
        long data = image.addressOf(memory.s32(entry + DATA_RVA_AT));
        found.add(new PeImage.Range(data, memory.s32(entry + DATA_SIZE_AT)));
      }
    }
    return found;
  }
}
