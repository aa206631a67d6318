package dev.jfathom.formats.html;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.formats.TestProfile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Makes up a profile, the same each time, in which stacks branch off each other and recurse. */
record LargeProfile(int samples, int stacks, int methods, int threads) {
  private static final int TRUNK_FRAMES = 30;
  private static final int MOST_NEW_FRAMES = 20;
  private static final int LINES_IN_A_METHOD = 3;
  private static final List<FrameKind> TIERS =
      List.of(FrameKind.COMPILED, FrameKind.INLINED, FrameKind.BASELINE, FrameKind.INTERPRETED);

  /** Every stack has a sample, and the early ones have many. Each sample is a row. */
  TestProfile make() {
    Random random = new Random(1);
    List<List<Frame>> distinct = distinctStacks(random);
    TestProfile profile = new TestProfile();
    int perThread = samples / threads;
    for (int sample = 0; sample < samples; sample++) {
      if (sample % perThread == 0) {
        profile.thread("worker-" + sample / perThread).atMillis(0);
      }
      int stack = sample < stacks ? sample : skewed(random, stacks);
      profile.add(1, distinct.get(stack).toArray(Frame[]::new));
    }
    return profile;
  }

  private List<List<Frame>> distinctStacks(Random random) {
    List<Routine> routines = new ArrayList<>();
    for (int method = 0; method < methods; method++) {
      String owner = "com/acme/part" + method / 200 + "/Service" + method / 10;
      routines.add(new Routine(owner, "handle" + method, "()V", ""));
    }
    List<List<Frame>> made = new ArrayList<>();
    Set<List<Frame>> seen = new HashSet<>();
    while (made.size() < stacks) {
      List<Frame> from = made.isEmpty() ? List.of() : made.get(random.nextInt(made.size()));
      int kept = from.size() - random.nextInt(Math.min(from.size(), MOST_NEW_FRAMES) + 1);
      List<Frame> stack = new ArrayList<>(from.subList(0, kept));
      int depth = Math.max(kept + 1 + random.nextInt(MOST_NEW_FRAMES), TRUNK_FRAMES);
      while (stack.size() < depth) {
        FrameKind tier = TIERS.get(skewed(random, TIERS.size()));
        Routine routine = routines.get(skewed(random, methods));
        stack.add(
            new Frame(FrameRuntime.JAVA, tier, routine, 1 + random.nextInt(LINES_IN_A_METHOD), -1));
      }
      if (seen.add(stack)) {
        made.add(stack);
      }
    }
    return made;
  }

  /** From 0 to below the bound, and mostly small. */
  private static int skewed(Random random, int bound) {
    return (int) (bound * Math.pow(random.nextDouble(), 3));
  }
}
