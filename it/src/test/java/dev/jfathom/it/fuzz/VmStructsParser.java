package dev.jfathom.it.fuzz;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.process.replay.Fixture;
import dev.jfathom.process.replay.FixtureFile;
import dev.jfathom.process.testing.Committed;
import dev.jfathom.process.unwind.Unwinding;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A VM's tables, and the code and metadata that a walk reads by them. The input's first byte also
 * picks a fixture, to whose memory the input is {@link Patches}.
 */
final class VmStructsParser implements Parser {
  private final List<Fixture> fixtures =
      Stream.of(8, 17, 25)
          .flatMap(release -> FixtureFile.read(Committed.fileOf(release)).stream())
          .toList();

  @Override
  public List<byte[]> examples() {
    List<byte[]> examples = new ArrayList<>();
    for (int fixture = 0; fixture < fixtures.size(); fixture++) {
      for (int count : new int[] {8, 64, 256}) {
        examples.add(Patches.random(count, examples.size()));
        examples.getLast()[0] = (byte) fixture;
      }
    }
    return examples;
  }

  @Override
  public boolean read(byte[] input) {
    Fixture fixture =
        fixtures.get(input.length == 0 ? 0 : Byte.toUnsignedInt(input[0]) % fixtures.size());
    Memory memory =
        Patches.apply(input, fixture.memory().addresses(), fixture.memory().replayed(_ -> {}));
    Unwinding unwinding =
        new Unwinding(
            fixture.architecture(),
            memory,
            fixture.code().replayed(_ -> {}),
            new FrameTable(),
            true);
    unwinding.openRuntime();
    boolean isWhole = unwinding.walk(fixture.snapshot()).stopReason() == StopReason.ROOT;
    unwinding
        .runtime()
        .ifPresent(vm -> {
          vm.description();
          vm.caveats();
          vm.warmUpPcs();
          var _ = vm.newThreadNames().orElseThrow().readerOf(1).get();
          vm.newAllocations(memory).orElseThrow().bytesOf(1);
          vm.newSuspendHook(memory);
          vm.newThreads().orElseThrow().listAgain();
        });
    return isWhole;
  }
}
