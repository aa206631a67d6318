package dev.jfathom.process.unwind;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.runtime.ProcessFileView;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.loaded.NativeModule;
import java.util.List;
import java.util.Optional;

/** Answers a runtime's questions about files from the mappings of its process. */
record MappedFileView(NativeCode code, ImageSource images) implements ProcessFileView {
  @Override
  public String withCodeAt(long address) {
    NativeModule module = code.moduleAt(address);
    return module == null ? "" : module.fileName();
  }

  /** A file with no code is mapped without an event, so the mappings may have to be read again. */
  @Override
  public Optional<Memory> beside(long address, String fileName) {
    return mappingAt(code.mappings(), address)
        .or(() -> mappingAt(images.mappings(), address))
        .map(mapping -> mapping.path().substring(0, mapping.path().lastIndexOf('/') + 1))
        .flatMap(folder -> images.debugFile(folder + fileName))
        .map(file -> Memory.of(file.bytes()));
  }

  private static Optional<Mapping> mappingAt(List<Mapping> mappings, long address) {
    return mappings.stream()
        .filter(mapping -> mapping.contains(address) && mapping.path().startsWith("/"))
        .findFirst();
  }
}
