package dev.jfathom.linux.bpf;

/** The kernel refused a BPF program or map, or lacks something that the program needs. */
public final class BpfException extends Exception {
  private static final long serialVersionUID = 1;

  private final int errno;

  BpfException(String what, int errno) {
    super(what);
    this.errno = errno;
  }

  public int errno() {
    return errno;
  }
}
