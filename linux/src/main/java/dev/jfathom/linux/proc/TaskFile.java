package dev.jfathom.linux.proc;

import static dev.jfathom.linux.sys.OpenFlags.AT_FDCWD;
import static dev.jfathom.linux.sys.OpenFlags.O_CLOEXEC;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.nio.ByteBuffer;

/**
 * The text of one file in {@code /proc/PID/task/TID}. Reading and parsing allocate nothing and keep
 * no descriptor. The text is valid until the calling thread reads another file.
 */
public final class TaskFile {
  /** What a field that the file lacks reads as. */
  public static final long ABSENT = -1;

  /**
   * The buffer's size, which is enough for the status of a thread that is in thousands of groups.
   */
  private static final int CAPACITY = 32 << 10;

  private static final ThreadLocal<TaskFile> OWN = ThreadLocal.withInitial(TaskFile::new);

  private final NativeBuffer buffer = NativeBuffer.allocate(CAPACITY);
  private final ByteBuffer text = buffer.bytes();
  private int length;

  private TaskFile() {}

  /** A file that cannot be read is empty. */
  public static TaskFile read(int pid, int tid, String name) {
    TaskFile file = OWN.get();
    file.length = 0;
    file.append("/proc/").append(pid).append("/task/").append(tid).append("/").append(name);
    file.append("\0").load();
    return file;
  }

  /** A file of the calling thread. */
  static TaskFile readOwn(String name) {
    TaskFile file = OWN.get();
    file.length = 0;
    file.append("/proc/thread-self/").append(name).append("\0").load();
    return file;
  }

  /** The number in a word of the text, counted from 0: decimal, or hexadecimal after "0x". */
  long word(int index) {
    return word(0, index);
  }

  /** A word of the file stat, counted from the one after the name, which may have spaces. */
  long wordAfterName(int index) {
    int nameEnd = length - 1;
    while (nameEnd > 0 && text.get(nameEnd) != ')') {
      nameEnd--;
    }
    return word(nameEnd + ") ".length(), index);
  }

  /** A time in the file sched, which has milliseconds with six decimals; 0 if absent. */
  long nanos(String label) {
    long nanos = 0;
    for (int at = after(label); at < length && text.get(at) != '\n'; at++) {
      int digit = Character.digit(text.get(at), 10);
      nanos = digit < 0 ? nanos : 10 * nanos + digit;
    }
    return nanos;
  }

  /** The number after a label of the status file, such as {@code "\nSigBlk:\t"}. */
  public long field(String label, int radix) {
    return number(after(label), radix);
  }

  /** The first character after a label, or 0. */
  char letter(String label) {
    int at = after(label);
    return at < length ? (char) text.get(at) : 0;
  }

  private long word(int from, int index) {
    int at = from;
    for (int left = index; left > 0 && at < length; at++) {
      left -= text.get(at) == ' ' ? 1 : 0;
    }
    return startsWith("0x", at) ? number(at + "0x".length(), 16) : number(at, 10);
  }

  private int after(String label) {
    int at = 0;
    while (at < length && !startsWith(label, at)) {
      at++;
    }
    return at + label.length();
  }

  private boolean startsWith(String prefix, int at) {
    for (int i = 0; i < prefix.length(); i++) {
      if (at + i >= length || text.get(at + i) != prefix.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private long number(int from, int radix) {
    long value = 0;
    int at = from;
    for (; at < length && Character.digit(text.get(at), radix) >= 0; at++) {
      value = value * radix + Character.digit(text.get(at), radix);
    }
    return at == from ? ABSENT : value;
  }

  private TaskFile append(String part) {
    for (int i = 0; i < part.length(); i++) {
      text.put(length++, (byte) part.charAt(i));
    }
    return this;
  }

  private TaskFile append(int number) {
    if (number >= 10) {
      append(number / 10);
    }
    text.put(length++, (byte) ('0' + number % 10));
    return this;
  }

  /** Replaces the path in the buffer with the content of its file. */
  private void load() {
    long file = Syscall.OPENAT.attempt(AT_FDCWD, buffer.address(), O_CLOEXEC, 0, 0);
    length = 0;
    if (file >= 0) {
      length = (int) Math.max(0, Syscall.READ.attempt(file, buffer.address(), CAPACITY, 0, 0));
      Syscall.CLOSE.attempt(file, 0, 0, 0, 0);
    }
  }
}
