package dev.jfathom.it.proof;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.it.proof.BytecodeOracle.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What the oracle makes of a profile's samples. */
final class Audit {
  /** A real sample, outermost frame first. */
  record Sample(String thread, List<Frame> stack, int count) {
    boolean isMarked() {
      return stack.isEmpty() || stack.getFirst().kind() == FrameKind.MARKER;
    }
  }

  private static final Frame STALE = Markers.incomplete(StopReason.STALE_CODE);
  private static final Frame CUT = Markers.incomplete(StopReason.COPY_EXHAUSTED);

  final List<Sample> samples = new ArrayList<>();
  final Faults incomplete = new Faults();

  /** Marked because jfathom came late: after code was freed, or before it suspended a thread. */
  final Faults late = new Faults();

  /** Cut short in a socket call, whose frame on JDK 8 and 11 is larger than perf's copy. */
  final Faults cutInSockets = new Faults();

  final Faults guessed = new Faults();
  final Faults wrong = new Faults();

  private final BytecodeOracle oracle;
  private final Set<Call> distinctCalls = new HashSet<>();
  private long calls;
  private long judgedCalls;

  Audit(Profile profile, BytecodeOracle oracle) {
    this.oracle = oracle;
    for (int row = 0; row < profile.samples().size(); row++) {
      List<Frame> stack = frames(profile, profile.samples().stack(row));
      if (!stack.contains(Markers.UNSAMPLED)) {
        String thread = profile.threads().get(profile.samples().thread(row)).name();
        add(new Sample(thread, stack, profile.samples().count(row)));
      }
    }
  }

  long total() {
    return samples.stream().mapToLong(Sample::count).sum();
  }

  /** Of the calls in all unmarked samples, the share that the oracle could judge. */
  double shareJudged() {
    return (double) judgedCalls / calls;
  }

  /**
   * The share of callers whose removal the oracle would detect or, if {@code copies} is 2, whose
   * duplication. Tries one frame of each sample.
   */
  double shareNoticed(int copies) {
    int tried = 0;
    int noticed = 0;
    for (Sample sample : samples) {
      List<Call> inStack = Call.in(sample.stack());
      if (!sample.isMarked() && !inStack.isEmpty() && oracle.fault(sample.stack()).isEmpty()) {
        Call victim = inStack.get(tried++ % inStack.size());
        List<Frame> damaged = victim.withCopiesOfCaller(sample.stack(), copies);
        noticed += oracle.fault(damaged).isPresent() ? 1 : 0;
      }
    }
    return (double) noticed / tried;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%d samples, %d incomplete, %d guessed, %d wrong; %.2f%% of %d calls (%d distinct)"
            + " judged%s%s%s%s%s",
        total(),
        incomplete.total() + late.total() + cutInSockets.total(),
        guessed.total(),
        wrong.total(),
        100 * shareJudged(),
        calls,
        distinctCalls.size(),
        incomplete,
        late,
        cutInSockets,
        guessed,
        wrong);
  }

  private void add(Sample sample) {
    samples.add(sample);
    List<Frame> stack = sample.stack();
    if (sample.isMarked()) {
      String ends = stack.stream().limit(2).map(Call::describe).toList().toString();
      kindOf(stack).add(ends, stack, sample.count());
      return;
    }
    oracle.fault(stack).ifPresent(fault -> wrong.add(fault, stack, sample.count()));
    for (Call call : Call.in(stack)) {
      distinctCalls.add(call);
      calls += sample.count();
      judgedCalls += oracle.judge(call) == Verdict.UNKNOWN ? 0 : sample.count();
    }
  }

  private Faults kindOf(List<Frame> marked) {
    if (marked.contains(Markers.GUESSED)) {
      return guessed;
    }
    if (marked.contains(CUT)) {
      boolean inSocket =
          marked.stream().anyMatch(f -> f.routine().name().startsWith("Java_java_net_"));
      return inSocket ? cutInSockets : late;
    }
    return marked.contains(STALE) ? late : incomplete;
  }

  private static List<Frame> frames(Profile profile, int innermost) {
    List<Frame> frames = new ArrayList<>();
    for (int stack = innermost; stack != StackTable.EMPTY; stack = profile.stacks().parent(stack)) {
      frames.add(profile.frames().get(profile.stacks().frame(stack)));
    }
    return List.copyOf(frames.reversed());
  }
}
