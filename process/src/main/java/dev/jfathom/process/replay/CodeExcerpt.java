package dev.jfathom.process.replay;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.cfi.UnwindRule;
import dev.jfathom.elf.loaded.Image;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.symbols.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A process's native code mappings, and the results of each lookup in their files. */
public final class CodeExcerpt {
  /** The results of all lookups for one address. */
  record Facts(
      @Nullable Symbol symbol, @Nullable UnwindRule rule, boolean trampoline, boolean entryCode) {
    static final Facts NONE = new Facts(null, null, false, false);
  }

  private static final long NO_SUCH_SYMBOL = 0;

  /** The mappings of code, with their paths reduced to file names. */
  final List<Mapping> mappings = new ArrayList<>();

  final Map<Long, Facts> facts = new TreeMap<>();

  /** By file name and symbol, as in {@code libc.so.6`malloc}. */
  final Map<String, Long> addresses = new TreeMap<>();

  /** Replays the recorded lookups. Any other finds nothing, and is described to the consumer. */
  public ImageSource replayed(Consumer<String> unrecorded) {
    return new ImageSource() {
      @Override
      public List<Mapping> mappings() {
        return mappings;
      }

      @Override
      public List<StoredFile> candidates(Mapping mapping) {
        return List.of();
      }

      @Override
      public List<FileTree> debugRoots() {
        return List.of();
      }

      @Override
      public Image image(Mapping code, Supplier<@Nullable Image> search) {
        return new Answers(
            code.path(),
            address -> {
              unrecorded.accept("the tables of %s at %#x".formatted(code.path(), address));
              return Facts.NONE;
            },
            name -> {
              unrecorded.accept("the symbol %s of %s".formatted(name, code.path()));
              return NO_SUCH_SYMBOL;
            });
      }
    };
  }

  /** Passes each new lookup on to the files of a process, and records the result. */
  ImageSource filledFrom(ImageSource process, Architecture architecture) {
    List<Mapping> all = process.mappings();
    mappings.clear();
    all.stream().filter(NativeCode::isModuleCode).map(CodeExcerpt::unrooted).forEach(mappings::add);
    return new ImageSource() {
      @Override
      public List<Mapping> mappings() {
        return all;
      }

      @Override
      public List<StoredFile> candidates(Mapping mapping) {
        return process.candidates(mapping);
      }

      @Override
      public List<FileTree> debugRoots() {
        return process.debugRoots();
      }

      // A replay cannot have it, so the fixture must not depend on it.
      @Override
      public Optional<StoredFile> debugFile(String path) {
        return Optional.empty();
      }

      @Override
      public Image image(Mapping code, Supplier<@Nullable Image> search) {
        return keeping(code.fileName(), process.image(code, search), architecture);
      }
    };
  }

  private Image keeping(String file, @Nullable Image image, Architecture architecture) {
    return new Answers(
        file,
        address -> {
          Facts found = image == null ? Facts.NONE : ask(image, address, architecture);
          facts.put(address, found);
          return found;
        },
        name -> {
          long found =
              image == null ? NO_SUCH_SYMBOL : image.addressOf(name).orElse(NO_SUCH_SYMBOL);
          addresses.put(key(file, name), found);
          return found;
        });
  }

  private static Facts ask(Image image, long address, Architecture architecture) {
    return new Facts(
        image.symbolAt(address),
        image.ruleAt(address, architecture),
        image.isSignalTrampoline(address),
        image.isEntryCode(address));
  }

  private static String key(String file, String symbol) {
    return file + '`' + symbol;
  }

  private static Mapping unrooted(Mapping code) {
    String file = code.fileName();
    return new Mapping(code.start(), code.end(), true, code.fileOffset(), code.inode(), file);
  }

  private final class Answers implements Image {
    private final String file;
    private final Function<Long, Facts> otherFacts;
    private final Function<String, Long> otherAddresses;

    Answers(String file, Function<Long, Facts> otherFacts, Function<String, Long> otherAddresses) {
      this.file = file;
      this.otherFacts = otherFacts;
      this.otherAddresses = otherAddresses;
    }

    @Override
    public boolean isFromFile() {
      return true;
    }

    @Override
    public boolean isReplacedIn(Memory memory) {
      return false;
    }

    @Override
    public OptionalLong addressOf(String name) {
      Long known = addresses.get(key(file, name));
      long address = known != null ? known : otherAddresses.apply(name);
      return address == NO_SUCH_SYMBOL ? OptionalLong.empty() : OptionalLong.of(address);
    }

    @Override
    public @Nullable Symbol symbolAt(long address) {
      return factsAt(address).symbol();
    }

    @Override
    public @Nullable UnwindRule ruleAt(long address, Architecture architecture) {
      return factsAt(address).rule();
    }

    @Override
    public boolean isSignalTrampoline(long address) {
      return factsAt(address).trampoline();
    }

    @Override
    public boolean isEntryCode(long address) {
      return factsAt(address).entryCode();
    }

    private Facts factsAt(long address) {
      Facts known = facts.get(address);
      return known != null ? known : otherFacts.apply(address);
    }
  }
}
