package dev.jfathom.cli.output;

import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Outline;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.recorder.Recording;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/**
 * Takes the slices of a recording to its outputs, on a thread of its own so that sampling never
 * waits for a disk. In a loop, each period gets new outputs.
 */
public final class Delivery implements AutoCloseable {
  /** What a kill can cost. Each chunk repeats the names, so shorter ones make larger files. */
  private static final Duration LONGEST_SLICE = Duration.ofSeconds(5);

  /** Slices wait in memory while an output blocks. */
  private static final int MAX_WAITING_SLICES = 60;

  private final List<Outputs.Request> requests;
  private final ViewOptions view;
  private final @Nullable Duration period;
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("jfathom-write").daemon().factory());
  private final AtomicInteger waiting = new AtomicInteger();
  private CompletableFuture<?> written = CompletableFuture.completedFuture(true);
  private boolean fellBehind;

  /** Null between two periods. */
  private volatile @Nullable Outputs outputs;

  private volatile boolean hasNoOutput;
  private @Nullable Outline outline;
  private boolean failed;

  /** Reserves the first outputs. Without a period there is one profile. */
  public Delivery(List<Outputs.Request> requests, ViewOptions view, @Nullable Duration period) {
    this.requests = requests;
    this.view = view;
    this.period = period;
    outputs = Outputs.open(requests, view);
  }

  /** A whole number of slices make a period. */
  public Duration sliceLength() {
    if (requests.stream().noneMatch(Outputs.Request::takesSlices)) {
      return period == null ? Recording.UNSLICED : period;
    }
    if (period == null) {
      return LONGEST_SLICE;
    }
    long slices = Math.ceilDiv(period.toNanos(), LONGEST_SLICE.toNanos());
    return Duration.ofNanos(Math.ceilDiv(period.toNanos(), slices));
  }

  /** Takes over any slice but the last, and returns at once. */
  public void accept(Profile slice) {
    written = written.thenRunAsync(() -> write(slice), writer);
    if (waiting.incrementAndGet() > MAX_WAITING_SLICES && !fellBehind) {
      fellBehind = true;
      Stderr.say("stopping, since an output has blocked for too long; choose a faster place");
    }
  }

  /** Whether further slices would be lost. A loop tries again in each period. */
  public boolean isStuck() {
    return fellBehind || hasNoOutput || written.isCompletedExceptionally();
  }

  /** Writes the rest and the closing summary, and returns the exit status. */
  public int finish(Profile last) {
    written.join();
    Outline whole = outline(last);
    Outputs current = append(last);
    current.finishWithSummary(whole.build());
    return failed || fellBehind || current.anyFailed() ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  /** The length of the whole recording, after {@link #finish}. */
  public Duration recorded() {
    return outline == null ? Duration.ZERO : outline.info().duration();
  }

  @Override
  public void close() {
    writer.shutdown();
    Outputs current = outputs;
    if (current != null) {
      current.close();
    }
  }

  private void write(Profile slice) {
    Duration recorded = outline(slice).info().duration();
    Duration before = recorded.minus(slice.info().duration());
    boolean endsPeriod = period != null && recorded.dividedBy(period) > before.dividedBy(period);
    Outputs current =
        append(endsPeriod ? slice.withInfo(slice.info().withEnd(Extent.End.STOP)) : slice);
    if (period == null) {
      hasNoOutput = current.allFailed();
    } else if (endsPeriod) {
      current.finish().forEach(Stderr::wrote);
      failed |= current.anyFailed();
      outputs = null;
    }
    waiting.decrementAndGet();
  }

  private Outline outline(Profile slice) {
    if (outline == null) {
      outline = new Outline(slice);
    } else {
      outline.append(slice);
    }
    return outline;
  }

  private Outputs append(Profile slice) {
    Outputs current = outputs;
    if (current == null) {
      current = Outputs.openLater(requests, view, slice.info());
      outputs = current;
    }
    current.append(slice);
    return current;
  }
}
