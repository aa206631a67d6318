package dev.jfathom.elf.core;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Note;
import dev.jfathom.elf.file.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a core says about its process, as far as its notes can be read. */
final class CoreNotes {
  private static final byte[] OWNER = {'C', 'O', 'R', 'E', 0};
  private static final int NT_PRSTATUS = 1;
  private static final int NT_PRPSINFO = 3;
  private static final int NT_AUXV = 6;
  private static final int NT_SIGINFO = 0x53494749;
  private static final int NT_FILE = 0x46494c45;

  private static final int ARGUMENTS_SIZE = 80;
  private static final int PATH_MAX = 4096;

  /**
   * The most threads that are read. Linux allows 4 times as many, whose notes alone would take 10
   * GB.
   */
  private static final int MAX_THREADS = 1 << 20;

  private static final int MAX_FILE_MAPPINGS = 1 << 20;
  private static final int MAX_AUXILIARY_SIZE = 4096;

  private final CoreLayout layout;
  private final Map<Integer, CoreThread> threads = new LinkedHashMap<>();
  private final List<Mapping> files = new ArrayList<>();
  private byte[] auxiliaryVector = new byte[0];
  private @Nullable Signal signal;
  private List<String> shortCommand = List.of("");
  private int pid;
  private boolean whole = true;

  CoreNotes(ElfFile core, long fileSize, CoreLayout layout) {
    this.layout = layout;
    // The kernel and gdb both write a single segment of notes.
    Segment notes = core.segment(Segment.NOTE);
    try {
      if (notes != null) {
        readAll(new ByteReader(core.start(notes, fileSize - notes.offset()), 0));
      }
    } catch (MalformedElfException cutOrDamaged) {
      whole = false;
    }
  }

  /** The thread that caused the core dump comes first. */
  List<CoreThread> threads() {
    return List.copyOf(threads.values());
  }

  /**
   * The file mappings. None is marked as executable, and each path gets a synthetic inode number.
   */
  List<Mapping> files() {
    return files;
  }

  /** The signal that the first thread was taking. */
  @Nullable Signal signal() {
    return signal;
  }

  /** The first words of the command line; at least one. */
  List<String> shortCommand() {
    return shortCommand;
  }

  int pid() {
    return pid;
  }

  /** False if the notes end in the middle of one, or one makes no sense. */
  boolean isWhole() {
    return whole;
  }

  AuxiliaryVector auxiliaryVector() {
    return new AuxiliaryVector(ByteRange.of(auxiliaryVector, layout.architecture().wordSize()));
  }

  private void readAll(ByteReader in) {
    while (in.hasMore()) {
      Note note = Note.read(in);
      if (note.owner().matches(0, OWNER)) {
        read(note.type(), note.content());
      }
    }
  }

  private void read(int type, ByteRange note) {
    switch (type) {
      case NT_PRSTATUS -> readThread(note);
      case NT_PRPSINFO -> {
        pid = (int) note.u32(layout.infoPid());
        shortCommand = wholeWords(note.string(layout.infoArguments(), ARGUMENTS_SIZE));
      }
      case NT_AUXV ->
          auxiliaryVector = note.slice(0, Math.min(note.size(), MAX_AUXILIARY_SIZE)).toArray();
      case NT_SIGINFO -> signal = threads.size() == 1 ? Signal.parse(note, layout) : signal;
      case NT_FILE -> readFiles(note);
      default -> {}
    }
  }

  private void readThread(ByteRange status) {
    if (threads.size() == MAX_THREADS) {
      throw new MalformedElfException("too many threads");
    }
    Registers registers = new Registers(layout.architecture());
    ByteReader words = new ByteReader(status, layout.statusRegisters());
    for (int register : layout.registerOrder()) {
      long value = words.word();
      if (register != CoreLayout.UNUSED) {
        registers.set(register, value);
      }
    }
    int id = (int) status.u32(layout.statusThreadId());
    threads.putIfAbsent(id, new CoreThread(id, registers));
  }

  /** A count and a unit; then each mapping's start, end and offset in units; then the paths. */
  private void readFiles(ByteRange note) {
    ByteReader in = new ByteReader(note, 0);
    long count = in.word();
    long unit = in.word();
    if (count < 0 || count > MAX_FILE_MAPPINGS || !files.isEmpty()) {
      throw new MalformedElfException("too many mapped files");
    }
    Map<String, Long> inodes = new HashMap<>();
    long pathAt = in.position() + count * 3 * in.wordSize();
    for (long i = 0; i < count; i++) {
      String path = note.string(pathAt, PATH_MAX);
      while (note.u8(pathAt) != 0) {
        pathAt++;
      }
      pathAt++;
      long inode = inodes.computeIfAbsent(path, _ -> inodes.size() + 1L);
      Mapping mapping = new Mapping(in.word(), in.word(), false, in.word() * unit, inode, path);
      if (mapping.start() >= 0 && mapping.start() < mapping.end() && mapping.fileOffset() >= 0) {
        files.add(mapping);
      }
    }
  }

  private static List<String> wholeWords(String start) {
    List<String> words = List.of(start.strip().split(" ", -1));
    boolean mayBeCut = start.length() >= ARGUMENTS_SIZE - 1 && words.size() > 1;
    return mayBeCut ? words.subList(0, words.size() - 1) : words;
  }
}
