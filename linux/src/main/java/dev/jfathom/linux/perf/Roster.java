package dev.jfathom.linux.perf;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Knows events by the id in their samples, so that those that fire can be switched off for a while.
 * Most threads of a large process are idle, and switching theirs would cost a system call each.
 */
public final class Roster {
  /** An event, and which of its source's triggers it has. */
  static final class Entry {
    final PerfEvent event;
    final int trigger;
    private boolean everHeard;
    private boolean justHeard;
    private long lost;

    Entry(PerfEvent event, int trigger) {
      this.event = event;
      this.trigger = trigger;
    }
  }

  private final LongObjectHashMap<Entry> byId = new LongObjectHashMap<>();
  private final List<Entry> heard = new ArrayList<>();

  void add(PerfEvent event, int trigger) {
    byId.put(event.id(), new Entry(event, trigger));
  }

  /** Notes that an event has given a sample. */
  @Nullable Entry hear(long id) {
    Entry entry = byId.get(id);
    if (entry != null) {
      entry.justHeard = true;
      if (!entry.everHeard) {
        entry.everHeard = true;
        heard.add(entry);
      }
    }
    return entry;
  }

  /** Switches off every event that has ever fired. */
  public void mute() {
    for (int i = 0; i < heard.size(); i++) {
      heard.get(i).justHeard = true;
    }
    muteStragglers();
  }

  /** Switches off the events that have fired since the last muting. */
  public void muteStragglers() {
    for (int i = 0; i < heard.size(); i++) {
      Entry entry = heard.get(i);
      if (entry.justHeard) {
        entry.justHeard = false;
        entry.event.disable();
      }
    }
  }

  public void unmute() {
    for (int i = 0; i < heard.size(); i++) {
      heard.get(i).event.enable();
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
  }
}
