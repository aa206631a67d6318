package dev.jfathom.cli.output;

import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Outline;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.text.ClosingSummary;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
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
  /**
   * The longest slice, which is the most data that a kill can lose. Each chunk repeats the names,
   * so shorter slices make larger files.
   */
  private static final Duration LONGEST_SLICE = Duration.ofSeconds(5);

  /**
   * The longest slice if nothing is written before the end. Slices then serve only to move the rows
   * out of memory.
   */
  private static final Duration LONGEST_UNWRITTEN_SLICE = Duration.ofSeconds(30);

  /** The first slice is short, so that a recording that is killed early still leaves some data. */
  private static final Duration FIRST_SLICE = Duration.ofSeconds(1);

  /** Slices queue in memory while an output blocks. Beyond this many, the recording is stopped. */
  private static final int MAX_WAITING_SLICES = 60;

  private final List<Outputs.Request> requests;
  private final ViewOptions view;
  private final @Nullable Duration period;
  private final Rescue rescue;
  private final boolean wantsSlices;
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("jfathom-write").daemon().factory());

  /**
   * Slices not yet written. If the writer thread fails or cannot start, {@link #finish} writes
   * them.
   */
  private final Queue<Profile> unwritten = new ConcurrentLinkedQueue<>();

  private final AtomicInteger waiting = new AtomicInteger();
  private CompletableFuture<?> written = CompletableFuture.completedFuture(true);
  private boolean gaveUp;

  /** The outputs of the present period; null between two periods. */
  private volatile @Nullable Outputs outputs;

  private volatile boolean hasNoOutput;
  private @Nullable Outline outline;
  private Duration recorded = Duration.ZERO;
  private boolean failed;

  /** Opens the first outputs. If {@code period} is null, there is no loop and only one profile. */
  public Delivery(List<Outputs.Request> requests, ViewOptions view, @Nullable Duration period) {
    this(requests, view, period, Rescue.temporaryFolder());
  }

  Delivery(
      List<Outputs.Request> requests, ViewOptions view, @Nullable Duration period, Path forRescue) {
    this.requests = requests;
    this.view = view;
    this.period = period;
    rescue = new Rescue(forRescue);
    Outputs first = Outputs.open(requests, view).safeguarded(rescue);
    wantsSlices = first.wantsSlices();
    outputs = first;
  }

  public boolean isLoop() {
    return period != null;
  }

  public Duration firstSliceLength() {
    // Use a short first slice only if it ends well before the first regular boundary. Otherwise the
    // two would be cut together, or the second slice would be empty.
    boolean isFarBefore = FIRST_SLICE.multipliedBy(2).compareTo(sliceLength()) <= 0;
    return wantsSlices && isFarBefore ? FIRST_SLICE : sliceLength();
  }

  /** The length of a slice, chosen so that a loop's period is a whole number of slices. */
  public Duration sliceLength() {
    Duration longest = wantsSlices ? LONGEST_SLICE : LONGEST_UNWRITTEN_SLICE;
    if (period == null) {
      return longest;
    }
    long slices = Math.ceilDiv(period.toNanos(), longest.toNanos());
    return Duration.ofNanos(Math.ceilDiv(period.toNanos(), slices));
  }

  /**
   * Queues a slice for writing and takes ownership of it. The last slice goes to {@link #finish}.
   */
  public void accept(Profile slice) {
    unwritten.add(slice);
    written = written.thenRunAsync(this::writeNext, writer);
    if (waiting.incrementAndGet() > MAX_WAITING_SLICES) {
      giveUp("an output has blocked for too long; write to a faster disk or reader");
    }
  }

  /** Whether further slices would be lost. A loop tries its files again in each period. */
  public boolean isStuck() {
    if (requests.stream().allMatch(Outputs.Request::hasLostItsReader)) {
      giveUp("the reader of the output has closed it");
    }
    return gaveUp || hasNoOutput || written.isCompletedExceptionally();
  }

  /** Writes the rest and the closing summary, and returns the exit status. */
  public int finish(Profile last) {
    return finish(last, /* replacesFiles= */ true);
  }

  /**
   * As {@link #finish(Profile)}, but can protect existing files from a nearly empty recording.
   *
   * @param replacesFiles if false, those files stay, and that counts as a failure
   */
  public int finish(Profile last, boolean replacesFiles) {
    written
        .exceptionally(failure -> {
          report(failure);
          return null;
        })
        .join();
    while (!unwritten.isEmpty()) {
      writeNext();
    }
    sumUp(last);
    Outputs current = append(last);
    List<Path> spared = replacesFiles ? List.of() : current.spareEarlierFiles(last.info().pid());
    Outline summed = outline;
    current.finishWithSummary(
        () -> summed == null ? ClosingSummary.render(last) : ClosingSummary.render(summed));
    spared.forEach(file -> Stderr.say(leftAsItWas(file)));
    return failed || gaveUp || current.anyFailed() || !spared.isEmpty()
        ? ExitCode.SOFTWARE
        : ExitCode.OK;
  }

  /** The message for an existing file that was kept because the recording has too little data. */
  public static String leftAsItWas(Path file) {
    return file + " was left as it was, because this recording has too little data to replace it";
  }

  /** The length of the whole recording, after {@link #finish}. */
  public Duration recorded() {
    return recorded;
  }

  @Override
  public void close() {
    writer.shutdown();
    Outputs current = outputs;
    if (current != null) {
      current.close();
    }
  }

  private void giveUp(String cause) {
    if (!gaveUp) {
      gaveUp = true;
      Stderr.say("stopping, since " + cause);
    }
  }

  private void writeNext() {
    Profile slice = unwritten.remove();
    Duration before = recorded;
    sumUp(slice);
    boolean endsPeriod = period != null && recorded.dividedBy(period) > before.dividedBy(period);
    Outputs current =
        append(endsPeriod ? slice.withInfo(slice.info().withEnd(Extent.End.STOP)) : slice);
    if (period == null) {
      hasNoOutput = current.allFailed();
    } else if (endsPeriod) {
      try (current) {
        current.finish().forEach(Stderr::wrote);
      } finally {
        outputs = null;
      }
      failed |= current.anyFailed();
    }
    waiting.decrementAndGet();
  }

  /** Adds a slice to the closing summary's totals. A failure here affects only that summary. */
  private void sumUp(Profile slice) {
    recorded = recorded.plus(slice.info().duration());
    try {
      if (outline == null) {
        outline = new Outline(slice);
      } else {
        outline.append(slice);
      }
    } catch (RuntimeException | Error failure) {
      report(failure);
    }
  }

  private void report(Throwable failure) {
    failed = true;
    Stderr.say("a failure in jfathom: " + Outputs.describe(failure));
  }

  private Outputs append(Profile slice) {
    Outputs current = outputs;
    if (current == null) {
      List<Outputs.Request> open =
          requests.stream().filter(request -> !request.hasLostItsReader()).toList();
      current = Outputs.openLater(open, view, slice.info()).safeguarded(rescue);
      outputs = current;
    }
    current.append(slice);
    return current;
  }
}
