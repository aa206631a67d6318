package dev.jfathom.it.harness;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the kernel says about a process that a test started. */
public final class Proc {
  private static final int SIGTSTP = 20;

  private Proc() {}

  /** Whether a jfathom has begun to sample, with any engine or event but lock. */
  public static boolean isRecording(long pid) {
    return isSampling(pid) || isCounting(pid, 1);
  }

  /** Whether a jfathom has started the thread that suspends its target's threads. */
  public static boolean isSuspending(long pid) {
    return threadFiles(pid, "comm").contains("jfathom-sampler\n");
  }

  /** Whether a jfathom has enabled at least this many counter or allocation events. */
  public static boolean isCounting(long pid, int events) {
    return Collections.frequency(threadFiles(pid, "comm"), "jfathom-limiter\n") >= events;
  }

  /** A letter for each thread: T if it is stopped, and t if a tracer has suspended it. */
  public static String threadStates(long pid) {
    return threadFiles(pid, "stat").stream()
        .map(stat -> stat.replaceAll("(?s).*\\) (.).*", "$1"))
        .collect(Collectors.joining());
  }

  /** Whether a signal has stopped every thread. */
  public static boolean isStopped(long pid) {
    return threadStates(pid).matches("T+");
  }

  /** Whether one thread runs, and all the others sleep. */
  public static boolean hasOneRunningThread(long pid) {
    return threadStates(pid).matches("S*RS*");
  }

  /** Whether a jfathom has begun to sample CPU time, with any engine. */
  public static boolean isSampling(long pid) {
    return isSuspending(pid) || threadFiles(pid, "comm").contains("jfathom-rings\n");
  }

  public static boolean leadsItsGroup(long pid) {
    return read(pid, "stat").matches("(?s).*\\) . \\d+ " + pid + " .*");
  }

  /** Whether any thread has a tracer. */
  public static boolean isTraced(long pid) {
    return threadFiles(pid, "status").stream()
        .anyMatch(status -> !status.isEmpty() && !status.contains("\nTracerPid:\t0\n"));
  }

  /** How often each thread, by its id, has been put on a CPU. */
  public static Map<Integer, Long> runs(long pid) {
    return scheduled(pid, 2);
  }

  /** Of all threads together. */
  public static Duration cpuTime(long pid) {
    return ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow();
  }

  /** The CPU time of each thread, by its id. */
  public static Map<Integer, Long> cpuNanos(long pid) {
    return scheduled(pid, 0);
  }

  public static boolean handlesTstp(long pid) {
    Matcher caught = Pattern.compile("SigCgt:\\s*(\\w+)").matcher(read(pid, "status"));
    return caught.find() && (Long.parseUnsignedLong(caught.group(1), 16) >> (SIGTSTP - 1) & 1) != 0;
  }

  /** The BPF objects that a process has open, each as in {@code prog_id:12}. */
  public static List<String> bpfObjects(long pid) {
    Pattern id = Pattern.compile("(?m)^((?:prog|map|link)_id:)\\s*(\\d+)");
    return Stream.of(requireNonNull(new File("/proc/" + pid + "/fdinfo").list()))
        .flatMap(descriptor -> id.matcher(read(pid, "fdinfo/" + descriptor)).results())
        .map(found -> found.group(1) + found.group(2))
        .toList();
  }

  /** A size from the status file, such as {@code VmRSS}; 0 once the process has ended. */
  public static double megabytes(long pid, String field) {
    Matcher kilobytes = Pattern.compile(field + ":\\s*(\\d+) kB").matcher(read(pid, "status"));
    return kilobytes.find() ? Long.parseLong(kilobytes.group(1)) / 1024.0 : 0;
  }

  /** Ring buffers are always resident, but recent kernels leave them out of {@code VmRSS}. */
  public static double uncountedRingMegabytes(long pid) {
    return Pattern.compile("(?s)(?:\\[perf_event]|bpf-map)\nSize: +(\\d+).*?\nRss: +(\\d+)")
        .matcher(read(pid, "smaps"))
        .results()
        .mapToDouble(
            ring -> (Long.parseLong(ring.group(1)) - Long.parseLong(ring.group(2))) / 1024.0)
        .sum();
  }

  /**
   * How many entries a folder such as {@code fd} or {@code task} has; 0 once the process has ended.
   */
  public static int entries(long pid, String folder) {
    String[] names = new File("/proc/" + pid, folder).list();
    return names == null ? 0 : names.length;
  }

  private static Map<Integer, Long> scheduled(long pid, int column) {
    Map<Integer, Long> values = new HashMap<>();
    for (String tid : requireNonNull(new File("/proc/" + pid + "/task").list())) {
      read(pid, "task/" + tid + "/schedstat")
          .lines()
          .forEach(
              line -> values.put(Integer.valueOf(tid), Long.valueOf(line.split(" ", -1)[column])));
    }
    return values;
  }

  private static List<String> threadFiles(long pid, String file) {
    return Stream.ofNullable(new File("/proc/" + pid + "/task").list())
        .flatMap(Stream::of)
        .map(tid -> read(pid, "task/" + tid + "/" + file))
        .toList();
  }

  private static String read(long pid, String file) {
    try {
      return Files.readString(Path.of("/proc/" + pid, file));
    } catch (IOException processEnded) {
      return "";
    }
  }
}
