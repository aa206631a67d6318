package dev.jfathom.recorder.count;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.SeriesWriter;
import java.util.List;
import java.util.Optional;

/** Counts the calls of a native function. */
final class FunctionWatch implements Watch {
  private final FunctionName name;
  private final Collector collector;
  private final SeriesWriter writer;
  private final Thinning thinning;
  private long samples;

  /** Throws a {@link SetupException} if no function can have the event's name. */
  FunctionWatch(Collector collector, SeriesWriter writer) {
    this.collector = collector;
    this.writer = writer;
    thinning = new Thinning(writer.event().interval());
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
  public void called(EntryPoint function, Sample hit) {
    long calls = thinning.weigh(hit.weight());
    if (calls > 0) {
      samples++;
      writer.addWeighted(
          hit.recordedNanos(),
          collector.threadThen(hit.snapshot()),
          collector.walk(hit.snapshot()),
          calls);
    }
  }

  @Override
  public long samples() {
    return samples;
  }

  @Override
  public Optional<Detail> tightLoopError(double factor) {
    return Optional.of(new Detail.TightCallLoop(factor));
  }
}
