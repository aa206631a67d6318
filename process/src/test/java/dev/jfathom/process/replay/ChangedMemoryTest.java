package dev.jfathom.process.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.hotspot.HotSpot;
import dev.jfathom.hotspot.cache.CacheValidator;
import dev.jfathom.hotspot.cache.ReuseWatch;
import dev.jfathom.hotspot.code.CodeBlob;
import dev.jfathom.hotspot.code.CodeCache;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.meta.Methods;
import dev.jfathom.process.testing.Committed;
import dev.jfathom.process.testing.Rig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Walks, changes the VM's memory as the VM would, and walks again with the same caches. */
class ChangedMemoryTest {
  static final List<Integer> RELEASES = Committed.RELEASES;

  private static final String CLASS = "TopFrames";
  private static final String SUCCESSOR = "TopFlames";

  /** The successor has the same addresses for everything, and only new compile ids. */
  @ParameterizedTest
  @FieldSource("RELEASES")
  void aClassInThePlaceOfAnotherHasItsOwnName(int release) {
    int named = 0;
    for (Fixture fixture : FixtureFile.read(Committed.fileOf(release))) {
      Vm vm = new Vm(fixture);
      NamedStack before = vm.walk();
      named += before.text().contains(CLASS) ? 1 : 0;

      vm.rename();
      for (long blob : vm.compiledMethods()) {
        vm.flip(blob + vm.layout.nmethod().compileId.offset(), 1);
      }

      assertThat(vm.walk().text())
          .as("%s", fixture)
          .isEqualTo(before.text().replace(CLASS, SUCCESSOR));
    }
    assertThat(named).isPositive();
  }

  /** A freed block keeps all of its content but the flag that says it is in use. */
  @ParameterizedTest
  @FieldSource("RELEASES")
  void freedCodeNamesNoFrame(int release) {
    int freed = 0;
    for (Fixture fixture : FixtureFile.read(Committed.fileOf(release))) {
      Vm vm = new Vm(fixture);
      long[] blobs = vm.compiledMethods();
      if (blobs.length > 0 && vm.walk().frames().getFirst().isManaged()) {
        List<Frame> before = vm.walk().frames();

        long block = blobs[0] - vm.layout.code().blockHeaderSize;
        vm.flip(block + vm.layout.code().blockUsed.offset(), 1);
        freed++;

        NamedStack after = vm.walk();
        assertThat(after.stopReason()).as("%s", fixture).isEqualTo(StopReason.STALE_CODE);
        assertThat(after.frames()).isEqualTo(before.subList(0, after.frames().size()));
      }
    }
    assertThat(freed).isPositive();
  }

  /** A fixture's VM, whose bytes can be changed. */
  private static final class Vm {
    final VmLayout layout;

    private final Fixture fixture;
    private final Rig rig;
    private final MemoryReader original;
    private final Map<Long, Integer> flippedBits = new HashMap<>();

    Vm(Fixture fixture) {
      this.fixture = fixture;
      rig = Rig.opened(fixture, true);
      rig.tamper(this::changed);
      original =
          new MemoryReader(fixture.memory().replayed(_ -> {}), fixture.architecture().wordSize());
      NativeModule library =
          rig.unwinding.modules().stream()
              .filter(module -> module.fileName().equals(HotSpot.LIBRARY))
              .findAny()
              .orElseThrow();
      layout = VmLayout.read(original, library::addressOf).orElseThrow();
    }

    NamedStack walk() {
      rig.unwinding.targetAdvanced();
      return rig.walk(fixture.snapshot());
    }

    void flip(long address, int bits) {
      flippedBits.put(address, bits);
    }

    /** Changes the class's name wherever it stands. */
    void rename() {
      for (long line : fixture.memory().addresses()) {
        byte[] bytes = new byte[MemoryExcerpt.LINE_SIZE + CLASS.length()];
        String text = new String(bytes, 0, original.read(line, bytes, 0, bytes.length), ISO_8859_1);
        for (int at = text.indexOf(CLASS); at >= 0; at = text.indexOf(CLASS, at + 1)) {
          for (int i = 0; i < CLASS.length(); i++) {
            flip(line + at + i, CLASS.charAt(i) ^ SUCCESSOR.charAt(i));
          }
        }
      }
    }

    /** The blobs of the compiled methods in the original stack, innermost first. */
    long[] compiledMethods() {
      Positions positions = new Positions();
      int depth = Rig.opened(fixture, true).unwinding.walk(fixture.snapshot(), positions).depth();
      CacheValidator validator =
          new CacheValidator(
              original, new ReuseWatch(original, layout, () -> 0), layout.releaseAddress());
      CodeCache code =
          new CodeCache(
              original, layout, validator, new Methods(original, layout.metadata(), validator));
      return IntStream.range(0, depth)
          .mapToObj(frame -> code.blobAt(positions.pc(frame)))
          .filter(blob -> blob != null && blob.nmethod() != null)
          .map(CodeBlob::nmethod)
          .mapToLong(nmethod -> nmethod.blob())
          .toArray();
    }

    private Memory changed(Memory intact) {
      return (address, into, offset, length) -> {
        int count = intact.read(address, into, offset, length);
        flippedBits.forEach((at, bits) -> {
          if (at >= address && at < address + count) {
            into[offset + (int) (at - address)] ^= bits.byteValue();
          }
        });
        return count;
      };
    }
  }
}
