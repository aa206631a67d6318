package dev.jfathom.recorder.collect;

import static java.util.Objects.requireNonNull;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.walk.WalkedStack;
import org.jspecify.annotations.Nullable;

/** A CPU sample with the result of its walk. Reusable. */
public final class WalkedSample {
  private @Nullable Sample sample;
  private @Nullable Target target;
  private @Nullable WalkedStack walk;
  private @Nullable KeptThread thread;
  private @Nullable KeptStack stack;

  void set(Sample sample, Target target, WalkedStack walk, KeptThread thread, KeptStack stack) {
    this.sample = sample;
    this.target = target;
    this.walk = walk;
    this.thread = thread;
    this.stack = stack;
  }

  public Sample sample() {
    return requireNonNull(sample);
  }

  public Target target() {
    return requireNonNull(target);
  }

  public WalkedStack walk() {
    return requireNonNull(walk);
  }

  /** Index 0 is the innermost frame of the walk. */
  public Frame frame(int index) {
    return stack().frames.get(walk().frame(index));
  }

  /** For a virtual thread, its carrier. */
  public KeptThread thread() {
    return requireNonNull(thread);
  }

  public KeptStack stack() {
    return requireNonNull(stack);
  }
}
