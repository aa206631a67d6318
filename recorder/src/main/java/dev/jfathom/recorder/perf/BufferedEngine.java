package dev.jfathom.recorder.perf;

import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.SampleSink;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an engine drained while its sink is slow. A sink can stall for a second as it first loads
 * symbols on a busy host, and rings that lasted so long would be large for the whole recording.
 *
 * <p>The engine writes to a backlog. The driving thread drains it and replays the backlog; while
 * that thread is away, a stand-in does the draining. The backlog is the lock for both.
 */
public final class BufferedEngine implements Engine {
  private static final long MAX_STAND_IN_NANOS = 50_000_000;

  /** At short periods a ring is full long before that. */
  private static final int STAND_IN_PERIODS = 20;

  private final Engine engine;
  private final Backlog backlog;
  private final SampleSink sink;
  private final StackSnapshot snapshot = new StackSnapshot();
  private final Queue<BacklogChunk> batch = new ArrayDeque<>();
  private volatile boolean driverWaits;
  private volatile boolean running;
  private volatile @Nullable Throwable standInFailure;

  /** The engine's own sink must be the backlog. */
  public BufferedEngine(Engine engine, Backlog backlog, SampleSink sink) {
    this.engine = engine;
    this.backlog = backlog;
    this.sink = sink;
  }

  @Override
  public void coverLaunch(int parentTid) {
    engine.coverLaunch(parentTid);
  }

  @Override
  public void start() {
    synchronized (backlog) {
      running = true;
      Thread.ofPlatform()
          .name("jfathom-drain")
          .daemon()
          .uncaughtExceptionHandler((_, failure) -> standInFailure = failure)
          .start(this::standIn);
      engine.start();
    }
  }

  @Override
  public void await(long nanos) {
    synchronized (backlog) {
      // What the stand-in has drained will not wake us.
      if (backlog.isEmpty()) {
        driverWaits = true;
        engine.await(nanos);
        driverWaits = false;
      }
    }
  }

  @Override
  public void drain() {
    synchronized (backlog) {
      engine.drain();
      backlog.moveTo(batch);
    }
    if (!batch.isEmpty()) {
      sink.batchStarted();
    }
    while (!batch.isEmpty()) {
      BacklogChunk chunk = batch.remove();
      chunk.replay(sink, snapshot);
      synchronized (backlog) {
        backlog.recycle(chunk);
      }
    }
    Throwable failure = standInFailure;
    if (failure != null) {
      throw new IllegalStateException("draining failed: " + failure, failure);
    }
  }

  @Override
  public void stop() {
    synchronized (backlog) {
      running = false;
      engine.stop();
    }
  }

  @Override
  public long lost() {
    synchronized (backlog) {
      return engine.lost();
    }
  }

  @Override
  public int[] descendants() {
    synchronized (backlog) {
      return engine.descendants();
    }
  }

  @Override
  public void close() {
    synchronized (backlog) {
      running = false;
      engine.close();
    }
  }

  @Override
  public String name() {
    return engine.name();
  }

  @Override
  public long periodNanos() {
    return engine.periodNanos();
  }

  @Override
  public boolean has(BlindSpot blindSpot) {
    return engine.has(blindSpot);
  }

  @Override
  public List<Finding> findings() {
    return engine.findings();
  }

  /** Once the backlog is full the rings overflow, and the kernel counts the loss. */
  private void standIn() {
    long pause = Math.min(MAX_STAND_IN_NANOS, STAND_IN_PERIODS * engine.periodNanos());
    while (running) {
      LockSupport.parkNanos(pause);
      if (!driverWaits) {
        synchronized (backlog) {
          if (running && !backlog.isFull()) {
            engine.drain();
          }
        }
      }
    }
  }
}
