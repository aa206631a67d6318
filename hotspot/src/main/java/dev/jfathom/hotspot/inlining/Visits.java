package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;

/**
 * Remembers which positions a search has visited, and which have been visited by every search of a
 * series. Reusable, and never needs to be cleared.
 */
final class Visits {
  private static final int MAX_SLOTS = 1 << 20;
  private static final int BY_ALL = 1;
  private static final int SEARCH_STEP = 2;

  /** For each slot: the last search that visited it, plus BY_ALL if all before it did too. */
  private int[] marks = {};

  private final IntArrayList common = new IntArrayList();
  private int search;
  private int searches;

  void beginSeries() {
    if (search > Integer.MAX_VALUE / 2) {
      Arrays.fill(marks, 0);
      search = 0;
    }
    searches = 0;
    common.elementsCount = 0;
  }

  void beginSearch() {
    search += SEARCH_STEP;
    searches++;
    common.elementsCount = 0;
  }

  /** The number of searches in this series. */
  int searches() {
    return searches;
  }

  /**
   * Returns false if the current search has been here before.
   *
   * @param slot a small number that stands for the position
   */
  boolean visit(int slot, int position) {
    if (slot >= marks.length) {
      Undecidable.unless(slot < MAX_SLOTS);
      marks = Arrays.copyOf(marks, 2 * Integer.highestOneBit(slot | 1));
    }
    int mark = marks[slot];
    if (mark >= search) {
      return false;
    }
    boolean isCommon = searches == 1 || mark == search - SEARCH_STEP + BY_ALL;
    marks[slot] = isCommon ? search + BY_ALL : search;
    if (isCommon) {
      common.add(position);
    }
    return true;
  }

  /** The positions that all searches of the series have visited. Valid until the next search. */
  IntArrayList common() {
    return common;
  }
}
