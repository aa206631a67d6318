package dev.jfathom.recorder.count;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.recorder.collect.SeriesWriter;
import java.util.List;
import java.util.Optional;

/** Counts the calls of a native function. */
final class FunctionWatch implements Watch {
  /** At some microseconds each, so many hits take a good part of a thread's time. */
  private static final double SLOWING_HITS_PER_SECOND = 20_000;

  private final FunctionName name;
  private final SeriesWriter writer;
  private long samples;

  /** Throws a {@link SetupException} if no function can have the event's name. */
  FunctionWatch(SeriesWriter writer) {
    this.writer = writer;
    name = FunctionName.parse(writer.event().name());
  }

  @Override
  public List<EntryPoint> find(List<NativeModule> modules) {
    return name.choose(
        modules.stream()
            .filter(module -> name.mayBeIn(module.fileName()))
            .flatMap(module -> module.functionsStarting(name.symbolPrefix()).stream())
            .toList());
  }

  @Override
  public String whyAbsent() {
    return waitsForLibrary()
        ? "no such library with that function was loaded: check both names, and that the library"
            + " has its symbols"
        : "it is no event (see jfathom list) and no function in the target's symbols; for a"
            + " library that is loaded later, write LIBRARY:FUNCTION";
  }

  @Override
  public boolean waitsForLibrary() {
    return !name.library().isEmpty();
  }

  @Override
  public void called(EntryPoint function, StackSnapshot snapshot, double scale) {
    long weight = Thinning.weigh(scale, writer.event().interval());
    if (weight > 0) {
      samples++;
      writer.addWeighted(
          snapshot.timeNanos(), writer.threadOf(snapshot), writer.walk(snapshot), weight);
    }
  }

  @Override
  public long samples() {
    return samples;
  }

  @Override
  public Optional<String> caveat(double hitsPerSecond) {
    return hitsPerSecond < SLOWING_HITS_PER_SECOND
        ? Optional.empty()
        : Optional.of(
            writer.event().name()
                + " is called so often that watching it slowed the calls: its counts are too low,"
                + " most of all in the tightest loops.");
  }
}
