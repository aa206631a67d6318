package dev.jfathom.linux.perf;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Knows events by the id in their samples, so that those that fire can be switched off for a while.
 * Most threads of a large process are idle, and switching theirs would cost a system call each.
 */
public final class EventSwitch {
  /** An event, and which of its source's triggers it has. */
  static final class Entry {
    final PerfEvent event;
    final int trigger;
    private final Group group;
    private boolean everHeard;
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
    boolean everHeard;
    boolean justHeard;
    long unmutedNanos = Long.MIN_VALUE;

    Group(PerfEvent leader) {
      this.leader = leader;
    }
  }

  private final LongObjectHashMap<Entry> byId = new LongObjectHashMap<>();
  private final List<Entry> heard = new ArrayList<>();
  private final List<Group> heardGroups = new ArrayList<>();
  private @Nullable Group lastAdded;
  private long lastUnmutedNanos = Long.MIN_VALUE;

  /** The event of each first trigger starts a group. */
  void add(PerfEvent event, int trigger) {
    lastAdded = trigger == 0 ? new Group(event) : Objects.requireNonNull(lastAdded);
    byId.put(event.id(), new Entry(event, trigger, lastAdded));
  }

  /** Notes that an event has given a sample. */
  @Nullable Entry hear(long id) {
    Entry entry = byId.get(id);
    if (entry != null) {
      entry.group.justHeard = true;
      lastUnmutedNanos = entry.group.unmutedNanos;
      if (!entry.everHeard) {
        entry.everHeard = true;
        heard.add(entry);
      }
      if (!entry.group.everHeard) {
        entry.group.everHeard = true;
        heardGroups.add(entry.group);
      }
    }
    return entry;
  }

  /** When {@link #unmute} last switched on the event of the latest sample; very early if never. */
  public long lastUnmutedNanos() {
    return lastUnmutedNanos;
  }

  /** Switches off every event that has ever fired. */
  public void mute() {
    for (int i = 0; i < heardGroups.size(); i++) {
      heardGroups.get(i).justHeard = true;
    }
    muteStragglers();
  }

  /** Switches off the events that have fired since the last muting. */
  public void muteStragglers() {
    for (int i = 0; i < heardGroups.size(); i++) {
      Group group = heardGroups.get(i);
      if (group.justHeard) {
        group.justHeard = false;
        group.leader.disable();
      }
    }
  }

  public void unmute() {
    for (int i = 0; i < heardGroups.size(); i++) {
      Group group = heardGroups.get(i);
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
      if (entry.value.trigger == 0 && !(muted && entry.value.group.everHeard)) {
        entry.value.event.enable();
      }
    }
  }

  /** The losses since the last call, by the events' own counts; see {@link PerfEvent#lost}. */
  public long takeLost() {
    long fresh = 0;
    for (int i = 0; i < heard.size(); i++) {
      Entry entry = heard.get(i);
      long lost = Math.max(entry.lost, entry.event.lost());
      fresh += lost - entry.lost;
      entry.lost = lost;
    }
    return fresh;
  }

  public void forgetClosed() {
    byId.removeAll((long _, Entry entry) -> entry.event.isClosed());
    heard.removeIf(entry -> entry.event.isClosed());
    heardGroups.removeIf(group -> group.leader.isClosed());
  }
}
