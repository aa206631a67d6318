package dev.jfathom.cli.top;

import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.ViewOptions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The time of each thread, with its latest state and position. */
final class ThreadSums {
  /** One thread. */
  static final class Entry {
    /** Stays the same when the thread is renamed. */
    final String key;

    ProfiledThread thread;
    long cpuNanos;
    long runningNanos;
    long blockedNanos;
    Position position = Position.UNKNOWN;

    /** The thread's latest state; null if it has ended, or has no kernel thread. */
    @Nullable ThreadState state;

    private Entry(String key, ProfiledThread thread) {
      this.key = key;
      this.thread = thread;
    }

    private void moveTo(Position later) {
      position = later.stack().isEmpty() ? position : later;
    }

    boolean hasId() {
      return thread.tid() != ProfiledThread.NO_ID;
    }
  }

  private final Map<String, Entry> entries = new HashMap<>();

  /** False if no poll of the threads fell within the slice, which can happen if it is short. */
  private boolean hasStates;

  static ThreadSums of(Profile slice, ViewOptions options) {
    ThreadSums sums = new ThreadSums();
    List<Entry> threads = slice.threads().stream().map(sums::entry).toList();
    Map<Integer, Position> positions = new HashMap<>();
    Function<Integer, Position> locate = stack -> Position.of(slice, stack, options);
    // Add wall-clock rows last, since they give a thread's current position more reliably.
    for (Event.Kind kind : List.of(Event.Kind.CPU, Event.Kind.WALL)) {
      for (Series series : slice.series()) {
        if (series.event().kind() == kind) {
          sums.addRows(series, threads, slice.threads())
              .forEach((thread, stack) -> thread.moveTo(positions.computeIfAbsent(stack, locate)));
        }
      }
    }
    return sums;
  }

  void add(ThreadSums later) {
    if (later.hasStates) {
      hasStates = true;
      entries.values().forEach(entry -> entry.state = null);
    }
    for (Entry theirs : later.entries.values()) {
      Entry ours = entry(theirs.thread);
      ours.thread = theirs.thread;
      ours.cpuNanos += theirs.cpuNanos;
      ours.runningNanos += theirs.runningNanos;
      ours.blockedNanos += theirs.blockedNanos;
      ours.state = later.hasStates ? theirs.state : ours.state;
      ours.moveTo(theirs.position);
    }
  }

  Collection<Entry> entries() {
    return entries.values();
  }

  Optional<Entry> find(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  /** Gives each thread that has rows its latest name, and returns its latest stack. */
  private Map<Entry, Integer> addRows(
      Series series, List<Entry> threads, List<ProfiledThread> names) {
    Samples rows = series.samples();
    boolean isWall = series.event().kind() == Event.Kind.WALL;
    Map<Entry, Integer> latest = new HashMap<>();
    long end = 0;
    for (int row = 0; row < rows.size(); row++) {
      Entry entry = threads.get(rows.thread(row));
      latest.merge(entry, row, (a, b) -> rows.timeNanos(a) > rows.timeNanos(b) ? a : b);
      // A row that began before the slice has its time clamped to 0, so its end would be too late.
      if (rows.timeNanos(row) > 0) {
        end = Math.max(end, rows.timeNanos(row) + rows.weight(row));
      }
      if (!isWall) {
        entry.cpuNanos += rows.weight(row);
      } else if (rows.state(row) == ThreadState.RUNNING) {
        entry.runningNanos += rows.weight(row);
      } else if (rows.state(row) == ThreadState.BLOCKED) {
        entry.blockedNanos += rows.weight(row);
      }
    }
    for (var last : latest.entrySet()) {
      int row = last.getValue();
      last.getKey().thread = names.get(rows.thread(row));
      // A thread is still alive if its last wall-clock row reaches the last poll.
      if (isWall && rows.timeNanos(row) + rows.weight(row) >= end - series.event().interval()) {
        hasStates = true;
        last.getKey().state = rows.state(row);
      }
      last.setValue(rows.stack(row));
    }
    return latest;
  }

  private Entry entry(ProfiledThread thread) {
    String key =
        thread.tid() == ProfiledThread.NO_ID
            ? "named " + thread.name()
            : thread.tid() + " " + thread.serial();
    return entries.computeIfAbsent(key, _ -> new Entry(key, thread));
  }
}
