package dev.jfathom.recorder;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.process.find.Programs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Tracks the CPU clock of each process of a launched command, so that unsampled time is attributed
 * to the process that used it. A clock disappears with its process, so it is read regularly.
 */
final class ProcessClocks {
  /** A process, and how much of its CPU time lacks samples. */
  record Unsampled(int pid, String program, long nanos) {}

  /** The label for the time that processes used after their last reading, or before their first. */
  private static final String EXITED = "exited processes";

  private static final long READING_NANOS = 40_000_000;

  private static final class Clock {
    String programStamp = "";
    String program = "";
    long nanos;
    long nanosAtWindowStart;
  }

  private final Map<Integer, Clock> clocks = new LinkedHashMap<>();
  private final RecordedProcess process;
  private int[] living = {};
  private long nextReading = System.nanoTime();

  ProcessClocks(RecordedProcess process) {
    this.process = process;
  }

  void readIfDue(int[] descendants) {
    if (System.nanoTime() - nextReading >= 0) {
      read(descendants);
    }
  }

  void read(int[] descendants) {
    nextReading = System.nanoTime() + READING_NANOS;
    living = descendants;
    if (process instanceof LaunchedProcess) {
      read(process.pid());
      for (int pid : descendants) {
        read(pid);
      }
    }
  }

  /**
   * Says which processes used the time that has lacked samples since the window began. The parts
   * add up to at least that time.
   */
  List<Unsampled> unsampled(long missingNanos, IntLongHashMap samplesByPid, long periodNanos) {
    if (clocks.isEmpty()) {
      return List.of(new Unsampled(process.pid(), process.program(), missingNanos));
    }
    List<Unsampled> owners = new ArrayList<>();
    long unexplained = missingNanos;
    for (var each : clocks.entrySet()) {
      int pid = each.getKey();
      Clock clock = each.getValue();
      long lacking = clock.nanos - clock.nanosAtWindowStart - samplesByPid.get(pid) * periodNanos;
      if (lacking > 0) {
        owners.add(new Unsampled(pid, clock.program, lacking));
        unexplained -= lacking;
      }
    }
    if (unexplained > 0) {
      owners.add(new Unsampled(0, EXITED, unexplained));
    }
    return owners;
  }

  void startWindow() {
    IntHashSet alive = IntHashSet.from(living);
    clocks.keySet().removeIf(pid -> pid != process.pid() && !alive.contains(pid));
    clocks.values().forEach(clock -> clock.nanosAtWindowStart = clock.nanos);
  }

  private void read(int pid) {
    long nanos = CpuClock.nanos(pid);
    if (nanos == CpuClock.GONE) {
      return;
    }
    Clock clock = clocks.computeIfAbsent(pid, _ -> new Clock());
    if (nanos > clock.nanos) {
      clock.nanos = nanos;
      ProcessFiles files = new ProcessFiles(pid);
      String stamp = files.programStamp();
      if (!stamp.equals(clock.programStamp) && !files.commandLine().isEmpty()) {
        clock.programStamp = stamp;
        clock.program = Programs.nameOf(pid);
      }
    }
    if (clock.program.isEmpty() && pid == process.pid()) {
      clock.program = process.program();
    }
  }
}
