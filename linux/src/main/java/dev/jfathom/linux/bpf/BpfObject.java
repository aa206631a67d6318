package dev.jfathom.linux.bpf;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.jfathom.linux.sys.Errno;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/** The descriptor of a map, a program, a link or an iterator, and the calls that make them. */
final class BpfObject implements AutoCloseable {
  /** enum bpf_map_type */
  enum MapType {
    ARRAY(2),
    PROGRAMS(3),
    ARRAY_PER_CPU(6),
    MAPS(12),
    RING(27);

    private final int number;

    MapType(int number) {
      this.number = number;
    }
  }

  // enum bpf_cmd
  private static final int MAP_CREATE = 0;
  private static final int MAP_UPDATE_ELEM = 2;
  private static final int MAP_DELETE_ELEM = 3;
  private static final int PROG_LOAD = 5;
  private static final int LINK_CREATE = 28;
  private static final int ITER_CREATE = 33;

  private static final int PROG_TYPE_PERF_EVENT = 7;
  private static final int PROG_TYPE_TRACING = 26;
  private static final int ATTACH_TRACE_ITER = 28;
  private static final int MMAPABLE = 1 << 10;

  /** The part of union bpf_attr that we fill in. What a command points to follows it. */
  private static final int ATTR_SIZE = 128;

  /**
   * The licence that our programs declare. The helpers that read memory are open only to programs
   * with a GPL-compatible one.
   */
  private static final byte[] LICENCE = "Dual BSD/GPL".getBytes(US_ASCII);

  /** The name that bpftool shows. */
  private static final byte[] NAME = "jfathom".getBytes(US_ASCII);

  private static final int LOG_SIZE = 1 << 20;

  private int descriptor;

  private BpfObject(int descriptor) {
    this.descriptor = descriptor;
  }

  static BpfObject ring(int size) throws BpfException {
    return map(MapType.RING, 0, size, 0, 0);
  }

  /** An array of one value, which can be mapped into our memory. */
  static BpfObject shared(int valueSize) throws BpfException {
    return map(MapType.ARRAY, valueSize, 1, MMAPABLE, 0);
  }

  /** An array of one value for each CPU. */
  static BpfObject perCpu(int valueSize) throws BpfException {
    return map(MapType.ARRAY_PER_CPU, valueSize, 1, 0, 0);
  }

  static BpfObject programs(int entries) throws BpfException {
    return map(MapType.PROGRAMS, Integer.BYTES, entries, 0, 0);
  }

  /** An empty array of one map, which must be of the example's type. */
  static BpfObject slotFor(BpfObject example) throws BpfException {
    return map(MapType.MAPS, Integer.BYTES, 1, 0, example.descriptor);
  }

  static BpfObject perfEventProgram(Assembler code) throws BpfException {
    return program(code, PROG_TYPE_PERF_EVENT, 0, 0);
  }

  /** The type is that of the kernel's function that declares the iterator. */
  static BpfObject iteratorProgram(Assembler code, int functionType) throws BpfException {
    return program(code, PROG_TYPE_TRACING, ATTACH_TRACE_ITER, functionType);
  }

  /** Binds this program, an iterator of tasks, to the threads of one process. */
  BpfObject linkToProcess(int pid) throws BpfException {
    NativeBuffer attr = NativeBuffer.scratch();
    attr.bytes().putInt(0, descriptor).putInt(8, ATTACH_TRACE_ITER);
    // union bpf_iter_link_info: a thread, a process, and a pidfd.
    attr.bytes().putLong(16, attr.address() + ATTR_SIZE).putInt(24, 4 * Integer.BYTES);
    attr.bytes().putInt(ATTR_SIZE + Integer.BYTES, pid);
    return new BpfObject(checked(LINK_CREATE, attr, "linking an iterator"));
  }

  /** Starts one pass of this link's iterator. Returns a descriptor to read and close, or -1. */
  int openPass() {
    NativeBuffer attr = NativeBuffer.scratch();
    attr.bytes().putInt(0, descriptor);
    return (int) Syscall.BPF.attempt(ITER_CREATE, attr.address(), ATTR_SIZE, 0, 0);
  }

  /** Sets an entry of this array. For a map, it returns once no program uses the old one. */
  void put(int index, BpfObject value) throws BpfException {
    NativeBuffer attr = entry(index);
    attr.bytes().putLong(16, attr.address() + ATTR_SIZE + Long.BYTES);
    attr.bytes().putInt(ATTR_SIZE + Long.BYTES, value.descriptor);
    checked(MAP_UPDATE_ELEM, attr, "updating a map");
  }

  void remove(int index) {
    Syscall.BPF.call(MAP_DELETE_ELEM, entry(index).address(), ATTR_SIZE);
  }

  /** Maps a part of this map into our memory. The caller unmaps it. */
  NativeBuffer mapMemory(int offset, int size, boolean writable) throws BpfException {
    int readOrWrite = writable ? 3 : 1;
    int shared = 1;
    long address = Syscall.MMAP.call(0, size, readOrWrite, shared, descriptor, offset);
    if (address < 0) {
      throw refusal("mapping a map", address, "");
    }
    return NativeBuffer.at(address, size);
  }

  static void unmap(NativeBuffer memory) {
    Syscall.MUNMAP.call(memory.address(), memory.bytes().capacity());
  }

  int descriptor() {
    return descriptor;
  }

  @Override
  public void close() {
    if (descriptor >= 0) {
      Syscall.CLOSE.call(descriptor);
      descriptor = -1;
    }
  }

  private NativeBuffer entry(int index) {
    NativeBuffer attr = NativeBuffer.scratch();
    attr.bytes().putInt(0, descriptor).putLong(8, attr.address() + ATTR_SIZE);
    attr.bytes().putInt(ATTR_SIZE, index);
    return attr;
  }

  private static BpfObject map(MapType type, int valueSize, int entries, int flags, int inner)
      throws BpfException {
    NativeBuffer attr = NativeBuffer.scratch();
    int keySize = type == MapType.RING ? 0 : Integer.BYTES;
    attr.bytes().putInt(0, type.number).putInt(4, keySize).putInt(8, valueSize);
    attr.bytes().putInt(12, entries).putInt(16, flags).putInt(20, inner).put(28, NAME);
    return new BpfObject(checked(MAP_CREATE, attr, "creating a map"));
  }

  private static BpfObject program(Assembler code, int type, int attachType, int functionType)
      throws BpfException {
    long[] instructions = code.instructions();
    NativeBuffer text = NativeBuffer.allocate(instructions.length * Long.BYTES);
    text.bytes().asLongBuffer().put(instructions);
    NativeBuffer attr = NativeBuffer.scratch();
    ByteBuffer fields = attr.bytes();
    fields.putInt(0, type).putInt(4, instructions.length).putLong(8, text.address());
    fields.putLong(16, attr.address() + ATTR_SIZE).put(ATTR_SIZE, LICENCE).put(48, NAME);
    fields.putInt(68, attachType).putInt(108, functionType);
    try {
      long result;
      do {
        // A signal interrupts the verifier.
        result = Syscall.BPF.call(PROG_LOAD, attr.address(), ATTR_SIZE);
      } while (result == -Errno.EAGAIN);
      if (result < 0) {
        throw refusal("loading a program", result, objection(attr));
      }
      return new BpfObject((int) result);
    } finally {
      Reference.reachabilityFence(text);
    }
  }

  /** Repeats a load that failed, for the line of the verifier's log that says why. */
  private static String objection(NativeBuffer attr) {
    NativeBuffer log = NativeBuffer.allocate(LOG_SIZE);
    attr.bytes().putInt(24, 1).putInt(28, LOG_SIZE).putLong(32, log.address());
    new BpfObject((int) Syscall.BPF.call(PROG_LOAD, attr.address(), ATTR_SIZE)).close();
    String text = US_ASCII.decode(log.bytes()).toString().trim();
    return text.lines()
        .filter(line -> !line.startsWith("processed "))
        .reduce("", (_, last) -> last);
  }

  private static int checked(int command, NativeBuffer attr, String what) throws BpfException {
    long result = Syscall.BPF.call(command, attr.address(), ATTR_SIZE);
    if (result < 0) {
      throw refusal(what, result, "");
    }
    return (int) result;
  }

  private static BpfException refusal(String what, long result, String objection) {
    return new BpfException(
        what + " gave errno " + -result + (objection.isEmpty() ? "" : " (" + objection + ")"),
        (int) -result);
  }
}
