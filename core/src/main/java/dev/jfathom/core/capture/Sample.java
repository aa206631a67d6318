package dev.jfathom.core.capture;

import dev.jfathom.core.walk.StackSnapshot;
import java.util.Arrays;

/** A snapshot with its kernel frames and its weight. Reusable. */
public final class Sample {
  private final StackSnapshot snapshot = new StackSnapshot();
  private long[] kernelChain = new long[1];
  private int kernelDepth;
  private double weight = 1;
  private long recordedNanos;
  private boolean isFromSuspension;

  /** All of its registers are unknown if the thread had no user state. */
  public StackSnapshot snapshot() {
    return snapshot;
  }

  /** The sampled pc and then return addresses, innermost first. 0 stands for an unknown frame. */
  public long[] kernelChain() {
    return kernelChain;
  }

  /** 0 for a sample that was taken in user code. */
  public int kernelDepth() {
    return kernelDepth;
  }

  /** Sets the depth, and returns the array whose first entries must be filled with the chain. */
  public long[] prepareKernelChain(int depth) {
    if (kernelChain.length < depth) {
      kernelChain = Arrays.copyOf(kernelChain, 2 * depth);
    }
    kernelDepth = depth;
    return kernelChain;
  }

  /** How many samples it stands for. */
  public double weight() {
    return weight;
  }

  /**
   * The time that the profile gets. Samples that were taken in one window of a rate limit all have
   * its start, which tells readers of the profile that they are not independent.
   */
  public long recordedNanos() {
    return recordedNanos;
  }

  public void weigh(double weight, long recordedNanos) {
    this.weight = weight;
    this.recordedNanos = recordedNanos;
  }

  /** Whether its thread was suspended for it, so that the stack was copied whole. */
  public boolean isFromSuspension() {
    return isFromSuspension;
  }

  public void setFromSuspension(boolean isFromSuspension) {
    this.isFromSuspension = isFromSuspension;
  }
}
