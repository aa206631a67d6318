package dev.jfathom.core.frame;

import com.carrotsearch.hppc.ObjectIntHashMap;
import java.util.ArrayList;
import java.util.List;

/** Numbers frames from 0, so that unwinders can cache them and stacks can be arrays of ints. */
public final class FrameTable {
  private final ObjectIntHashMap<Frame> ids = new ObjectIntHashMap<>();
  private final List<Frame> frames = new ArrayList<>();

  /** The same number for equal frames. Hashes the frame, so callers cache the answer. */
  public int intern(Frame frame) {
    int slot = ids.indexOf(frame);
    if (ids.indexExists(slot)) {
      return ids.indexGet(slot);
    }
    ids.indexInsert(slot, frame, frames.size());
    frames.add(frame);
    return frames.size() - 1;
  }

  public Frame get(int id) {
    return frames.get(id);
  }

  public int size() {
    return frames.size();
  }
}
