package dev.jfathom.cli.flags;

import dev.jfathom.core.SetupException;
import dev.jfathom.recorder.EngineChoice;
import dev.jfathom.recorder.RecordingOptions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what to record. */
public final class CaptureFlags {

  private static final List<String> ENGINES = List.of("auto", "bpf", "perf", "stop");

  @Option(
      names = {"-d", "--duration"},
      paramLabel = "TIME",
      converter = Durations.SecondsIfBare.class,
      description = "Stop after this long, as in 30 (seconds) or 2m.")
  private @Nullable Duration duration;

  @Mixin private EventFlags events = new EventFlags();

  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      description =
          "How to sample: bpf copies whole stacks in the kernel and needs root, perf copies up to"
              + " 64 KiB, and stop suspends a thread for every sample. The default, auto, takes the"
              + " first that is allowed, and suspends threads only where that is not enough.")
  private String engine = ENGINES.getFirst();

  @Option(
      names = "--precise",
      description =
          "Switch DebugNonSafepoints on in an attached JVM while recording. jfathom writes nothing"
              + " else to a JVM. The flag is always on in a launched JVM.")
  private boolean precise;

  @Option(
      names = "--full-stack",
      description = "Keep the native frames below each thread's first Java or .NET frame.")
  private boolean fullStack;

  public RecordingOptions options() {

    if (!ENGINES.contains(engine)) {
      throw new SetupException(
          "the engine '%s' is not supported; use auto, bpf, perf or stop".formatted(engine));
    }
    return new RecordingOptions(
        events.events(),
        duration,
        fullStack,
        precise,
        EngineChoice.valueOf(engine.toUpperCase(Locale.ROOT)));
  }
}
