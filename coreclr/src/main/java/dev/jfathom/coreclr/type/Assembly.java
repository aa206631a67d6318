package dev.jfathom.coreclr.type;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.runtime.ProcessFileView;
import dev.jfathom.coreclr.metadata.Metadata;
import dev.jfathom.coreclr.metadata.PortablePdb;
import dev.jfathom.pe.DebugDirectory;
import dev.jfathom.pe.PeImage;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The metadata of one loaded module, with its PDB if one can be found. */
public final class Assembly {
  private final Metadata metadata;
  private final @Nullable PeImage image;
  private final ProcessFileView files;
  private @Nullable PortablePdb pdb;
  private boolean soughtPdb;

  /** The image is null for an assembly that was built at run time. */
  Assembly(Metadata metadata, @Nullable PeImage image, ProcessFileView files) {
    this.metadata = metadata;
    this.image = image;
    this.files = files;
  }

  public Metadata metadata() {
    return metadata;
  }

  /** The PDB that is in the assembly or beside it. It is looked for once. */
  public @Nullable PortablePdb pdb() {
    if (!soughtPdb && image != null) {
      soughtPdb = true;
      pdb = findPdb(image);
    }
    return pdb;
  }

  private @Nullable PortablePdb findPdb(PeImage assembly) {
    byte[] embedded = DebugDirectory.embeddedPdbOf(assembly);
    for (DebugDirectory.Pdb named : DebugDirectory.pdbsOf(assembly)) {
      Optional<Memory> bytes =
          embedded != null
              ? Optional.of(Memory.of(MemorySegment.ofArray(embedded)))
              : files.beside(assembly.base(), named.fileName());
      PortablePdb found = bytes.isEmpty() ? null : PortablePdb.open(bytes.get(), named.guid());
      if (found != null) {
        return found;
      }
    }
    return null;
  }
}
