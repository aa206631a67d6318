package dev.jfathom.linux.proc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.KernelPaths;
import dev.jfathom.core.memory.Mapping;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A process's folder in /proc. Every call reads afresh, and finds nothing if the process has gone
 * or we may not read it. Names and paths come from the process, and may hold any character.
 */
public final class ProcessFiles {
  private static final int ELF_CLASS_AT = 4;
  private static final int ELF_MACHINE_AT = 18;

  private final int pid;
  private final String folder;

  public ProcessFiles(int pid) {
    this.pid = pid;
    folder = "/proc/" + pid + "/";
  }

  public static ProcessFiles self() {
    return new ProcessFiles((int) ProcessHandle.current().pid());
  }

  public int pid() {
    return pid;
  }

  /** The mappings in order of address. The path of a deleted file ends in " (deleted)". */
  public List<Mapping> mappings() {
    List<Mapping> mappings = new ArrayList<>();
    for (String line : KernelFiles.split(KernelFiles.text(path("maps")), '\n')) {
      parseMapping(line).ifPresent(mappings::add);
    }
    return mappings;
  }

  /** The first mapping of a file whose name matches. Cheaper than parsing all {@link #mappings}. */
  public Optional<Mapping> mappingOf(Predicate<String> fileName) {
    for (String line : KernelFiles.split(KernelFiles.text(path("maps")), '\n')) {
      if (line.contains("/") && fileName.test(KernelPaths.fileName(line))) {
        return parseMapping(line);
      }
    }
    return Optional.empty();
  }

  /**
   * Whether a file's mapping is known to be unchanged. The cost is independent of the other
   * mappings.
   */
  public boolean stillHas(Mapping mapping) {
    return mapping.path().equals(link(entryOf(mapping)).orElse(null));
  }

  public int[] threads() {
    return KernelFiles.numbers(folder + "task");
  }

  /** The number of threads, in constant time; 0 once the process has gone. */
  public int threadCount() {
    try {
      // The folder has a link for each thread, besides the usual two.
      return (Integer) Files.getAttribute(Path.of(folder + "task"), "unix:nlink") - 2;
    } catch (IOException gone) {
      return 0;
    }
  }

  public int[] descriptors() {
    return KernelFiles.numbers(folder + "fd");
  }

  /** The kernel's name for a thread, at most 15 bytes long. The first thread's id is the pid. */
  public Optional<String> comm(int tid) {
    String line = KernelFiles.text(threadFile(tid, "comm"));
    return line.isEmpty() ? Optional.empty() : Optional.of(line.substring(0, line.length() - 1));
  }

  public List<String> commandLine() {
    return commandLine(UTF_8);
  }

  public List<String> commandLine(Charset charset) {
    return KernelFiles.split(KernelFiles.text(path("cmdline"), charset), '\0');
  }

  /** The path of the program, as the process sees it. */
  public Optional<String> executable() {
    return link("exe");
  }

  /** The CPU that the program was built for; the host's if that cannot be told. */
  public Architecture architecture() {
    byte[] header = new byte[ELF_MACHINE_AT + Short.BYTES];
    try (InputStream program = new FileInputStream(path("exe"))) {
      program.readNBytes(header, 0, header.length);
    } catch (IOException goneOrForbidden) {
      return Architectures.host();
    }
    // The classes 1 and 2 have words of 4 and 8 bytes.
    int wordSize = Integer.BYTES * header[ELF_CLASS_AT];
    return Architectures.ofElf(Bytes.u16(header, ELF_MACHINE_AT), wordSize)
        .orElse(Architectures.host());
  }

  /** The name of the user that the process runs as, or the id if it has no name here. */
  public Optional<String> user() {
    try {
      return Optional.of(Files.getOwner(Path.of(folder)).getName());
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  /**
   * Whether the process is dumpable, judged by the owner of its files in /proc, which is root if it
   * is not. So this is always true for a process of root's.
   */
  public boolean isDumpable() {
    try {
      return Files.getOwner(Path.of(path("status"))).equals(Files.getOwner(Path.of(folder)));
    } catch (IOException gone) {
      return true;
    }
  }

  /** Whether we are refused the file that says where a thread waits. */
  public boolean hidesWaits() {
    try {
      Files.newByteChannel(Path.of(path("syscall"))).close();
      return false;
    } catch (IOException forbiddenOrGone) {
      return forbiddenOrGone instanceof AccessDeniedException;
    }
  }

  public Optional<Stat> stat() {
    return Stat.parse(KernelFiles.text(folder + "stat"));
  }

  public Optional<Stat> stat(int tid) {
    return Stat.parse(KernelFiles.text(threadFile(tid, "stat")));
  }

  public Optional<Status> status() {
    return status(pid);
  }

  private Optional<Status> status(int tid) {
    return Status.parse(KernelFiles.text(threadFile(tid, "status")));
  }

  /** A thread's id in its own pid namespace, which is the one that the process has stored. */
  public int innerThreadId(int tid) {
    return status(tid).map(Status::innerId).orElse(tid);
  }

  /** The pid of the parent; 0 if it has none or that cannot be read. */
  public int parent() {
    return Integer.parseInt(statusField(pid, "PPid"));
  }

  public boolean isOurChild() {
    return parent() == self().pid();
  }

  /** The id of the thread that traces this one; 0 if there is none or that cannot be read. */
  public int tracer(int tid) {
    return Integer.parseInt(statusField(tid, "TracerPid"));
  }

  /** The size of the libraries' code, as text: a cheap sign that the mappings have changed. */
  public String librarySize() {
    return statusField(liveThread(), "VmLib");
  }

  /**
   * A text that changes with each exec, as it holds the addresses that the kernel gave the new
   * program.
   */
  public String programStamp() {
    return KernelFiles.text(path("auxv"), ISO_8859_1);
  }

  static String entryOf(Mapping mapping) {
    return "map_files/" + Long.toHexString(mapping.start()) + "-" + Long.toHexString(mapping.end());
  }

  /** The first thread; if that has exited before the others, the oldest of those. */
  public int liveThread() {
    if (new File(folder + "exe").exists()) {
      return pid;
    }
    // The link is also hidden from those who may not read the process.
    if (stat(pid).filter(Stat::isZombie).isPresent()) {
      for (int tid : threads()) {
        if (new File(threadFile(tid, "exe")).exists()) {
          return tid;
        }
      }
    }
    return pid;
  }

  /** The path of an entry such as maps, under a live thread, since an exited thread lacks those. */
  String path(String entry) {
    return "/proc/" + liveThread() + "/" + entry;
  }

  Optional<String> link(String entry) {
    return KernelFiles.link(path(entry));
  }

  private String statusField(int tid, String name) {
    return Status.field(KernelFiles.text(threadFile(tid, "status")), name, "0");
  }

  private String threadFile(int tid, String name) {
    return folder + "task/" + tid + "/" + name;
  }

  /** Parses {@code start-end perms offset device inode path}; empty for a line that was cut. */
  private static Optional<Mapping> parseMapping(String line) {
    String[] fields = line.split(" ", 6);
    if (fields.length < 6) {
      return Optional.empty();
    }
    int dash = fields[0].indexOf('-');
    return Optional.of(
        new Mapping(
            Long.parseUnsignedLong(fields[0], 0, dash, 16),
            Long.parseUnsignedLong(fields[0], dash + 1, fields[0].length(), 16),
            fields[1].contains("x"),
            Long.parseUnsignedLong(fields[2], 16),
            Long.parseUnsignedLong(fields[4]),
            fields[5].stripLeading()));
  }
}
