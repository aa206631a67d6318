package dev.jfathom.linux.perf;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tracks events by the id in their samples, so that only those that fire are switched off and on.
 * Most threads of a large process are idle, and switching their events would cost a system call
 * each.
 */
public final class EventSwitch {
  /** An event, and which of its source's triggers it has. */
  static final class Entry {
    final PerfEvent event;
    final int trigger;
    private final Group group;
    private boolean hasFired;
    private long lost;

    private Entry(PerfEvent event, int trigger, Group group) {
      this.event = event;
      this.trigger = trigger;
      this.group = group;
    }
  }

  /** The events of one thread and CPU, which are switched together by the first of them. */
  private static final class Group {
    final PerfEvent leader;
    boolean hasFired;
    boolean firedSinceMute;
    long unmutedNanos = Long.MIN_VALUE;

    Group(PerfEvent leader) {
      this.leader = leader;
    }
  }

  private final LongObjectHashMap<Entry> byId = new LongObjectHashMap<>();
  private final List<Entry> fired = new ArrayList<>();
  private final List<Group> firedGroups = new ArrayList<>();
  private @Nullable Group lastAdded;
  private long lastUnmutedNanos = Long.MIN_VALUE;
  private int lastCpu = EventSource.ANY_CPU;

  /** Registers an event. An event for the first trigger starts a new group. */
  void add(PerfEvent event, int trigger) {
    lastAdded = trigger == 0 ? new Group(event) : Objects.requireNonNull(lastAdded);
    byId.put(event.id(), new Entry(event, trigger, lastAdded));
  }

  /** Notes that an event has given a sample. */
  @Nullable Entry noteSample(long id) {
    Entry entry = byId.get(id);
    if (entry != null) {
      entry.group.firedSinceMute = true;
      lastUnmutedNanos = entry.group.unmutedNanos;
      lastCpu = entry.event.cpu();
      if (!entry.hasFired) {
        entry.hasFired = true;
        fired.add(entry);
      }
      if (!entry.group.hasFired) {
        entry.group.hasFired = true;
        firedGroups.add(entry.group);
      }
    }
    return entry;
  }

  /**
   * When {@link #unmute} last enabled the latest sample's event; {@link Long#MIN_VALUE} if never.
   */
  public long lastUnmutedNanos() {
    return lastUnmutedNanos;
  }

  /** The CPU of the latest sample's event, which is negative if the event follows its thread. */
  public int lastCpu() {
    return lastCpu;
  }

  /** Switches off every event that has ever fired. */
  public void mute() {
    for (int i = 0; i < firedGroups.size(); i++) {
      firedGroups.get(i).firedSinceMute = true;
    }
    muteStragglers();
  }

  /** Switches off the events that have fired since the last muting. */
  public void muteStragglers() {
    for (int i = 0; i < firedGroups.size(); i++) {
      Group group = firedGroups.get(i);
      if (group.firedSinceMute) {
        group.firedSinceMute = false;
        group.leader.disable();
      }
    }
  }

  public void unmute() {
    for (int i = 0; i < firedGroups.size(); i++) {
      Group group = firedGroups.get(i);
      group.leader.enable();
      group.unmutedNanos = System.nanoTime();
    }
  }

  /** Switches off every event, whether it has fired or not. */
  public void suspendAll() {
    for (var entry : byId.values()) {
      if (entry.value.trigger == 0) {
        entry.value.event.disable();
      }
    }
  }

  /** Undoes {@link #suspendAll}, except for the events that are muted. */
  public void resumeAll(boolean muted) {
    for (var entry : byId.values()) {
      if (entry.value.trigger == 0 && !(muted && entry.value.group.hasFired)) {
        entry.value.event.enable();
      }
    }
  }

  /** The losses since the last call, by the events' own counts; see {@link PerfEvent#lost}. */
  public long takeLost() {
    long fresh = 0;
    for (int i = 0; i < fired.size(); i++) {
      Entry entry = fired.get(i);
      long lost = Math.max(entry.lost, entry.event.lost());
      fresh += lost - entry.lost;
      entry.lost = lost;
    }
    return fresh;
  }

  public void forgetClosed() {
    byId.removeAll((long _, Entry entry) -> entry.event.isClosed());
    fired.removeIf(entry -> entry.event.isClosed());
    firedGroups.removeIf(group -> group.leader.isClosed());
  }
}
