package dev.jfathom.coreclr.type;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.ProcessFileView;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.metadata.Metadata;
import dev.jfathom.pe.PeImage;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the assembly of each Module. Its metadata is read from the target's memory, so it makes no
 * difference whether it was loaded from a file, from a single-file app or from bytes.
 */
public final class Modules {
  private static final int MAX_CACHED = 2048;

  /** An assembly that can be unloaded is known by its address and by the GUID of its build. */
  private record Key(long base, String guid) {}

  private final MemoryReader memory;
  private final ProcessFileView files;

  /** The pointers to follow from a Module to its image, and to its metadata if it has no image. */
  private final int[] toImage;

  private final int[] toDynamicMetadata;
  private final int dynamicDataAt;
  private final LongObjectHashMap<Assembly> permanent = new LongObjectHashMap<>();
  private final Map<Key, Assembly> byContent = new HashMap<>();

  public Modules(MemoryReader memory, Layout layout, ProcessFileView files) {
    this.memory = memory;
    this.files = files;
    if (layout.has("Module.Base")) {
      toImage = offsets(layout, "Module.Base");
      toDynamicMetadata = offsets(layout, "Module.DynamicMetadata");
      dynamicDataAt = layout.offset("DynamicMetadata.Data");
    } else {
      toImage =
          offsets(
              layout,
              "Module.PEAssembly",
              "PEAssembly.PEImage",
              "PEImage.LoadedImageLayout",
              "PEImageLayout.Base");
      toDynamicMetadata = offsets(layout, "Module.DynamicMetadataBuffer", "SBuffer.Data");
      dynamicDataAt = 0;
    }
  }

  /**
   * Null if the module cannot be read.
   *
   * @param isPermanent whether the caller knows that the module is never unloaded
   */
  public @Nullable Assembly of(long module, boolean isPermanent) {
    Assembly known = permanent.get(module);
    if (known != null) {
      return known;
    }
    int failures = memory.failures();
    long base = follow(module, toImage);
    if (base == 0) {
      // This metadata is replaced whenever a type is added, so it is not cached.
      Metadata built = Metadata.at(memory, follow(module, toDynamicMetadata) + dynamicDataAt);
      return built == null ? null : new Assembly(built, null, files);
    }
    for (PeImage.Placement placement : PeImage.Placement.values()) {
      // Reading the image in the wrong way may lead to unmapped memory.
      memory.discardFailuresSince(failures);
      PeImage image = PeImage.at(memory, base, placement);
      Metadata metadata = image == null ? null : Metadata.of(image);
      if (metadata != null && memory.failures() == failures) {
        return keep(module, isPermanent, new Key(base, metadata.guid()), metadata, image);
      }
    }
    return null;
  }

  private Assembly keep(
      long module, boolean isPermanent, Key key, Metadata metadata, @Nullable PeImage image) {
    if (byContent.size() >= MAX_CACHED) {
      byContent.clear();
      permanent.clear();
    }
    Assembly assembly = byContent.computeIfAbsent(key, _ -> new Assembly(metadata, image, files));
    if (isPermanent) {
      permanent.put(module, assembly);
    }
    return assembly;
  }

  private long follow(long start, int[] path) {
    long pointer = start;
    for (int offset : path) {
      pointer = pointer == 0 ? 0 : memory.word(pointer + offset);
    }
    return pointer;
  }

  private static int[] offsets(Layout layout, String... names) {
    return Stream.of(names).mapToInt(layout::offset).toArray();
  }
}
