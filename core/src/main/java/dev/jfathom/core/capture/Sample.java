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

  /** The user registers and stack. All registers are unknown if the thread had no user state. */
  public StackSnapshot snapshot() {
    return snapshot;
  }

  /** The sampled pc and then return addresses, innermost first. An unknown frame is 0. */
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

  /** The number of samples that this one represents. */
  public double weight() {
    return weight;
  }

  /**
   * The timestamp to store in the profile. All samples from one window of a rate limit get the
   * start of that window, which tells readers of the profile that they are not independent.
   */
  public long recordedNanos() {
    return recordedNanos;
  }

  public void weigh(double weight, long recordedNanos) {
    this.weight = weight;
    this.recordedNanos = recordedNanos;
  }

  /** Whether the thread was suspended for this sample, so that its whole stack was copied. */
  public boolean isFromSuspension() {
    return isFromSuspension;
  }

  public void setFromSuspension(boolean isFromSuspension) {
    this.isFromSuspension = isFromSuspension;
  }
}
