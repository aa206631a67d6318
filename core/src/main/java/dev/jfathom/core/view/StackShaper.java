package dev.jfathom.core.view;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.StackTable;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Copies recorded stacks into a view's tables: filtered, cut, and under their thread. */
final class StackShaper {
  private static final Frame NO_FRAMES = Frame.marker("[no frames]");

  /** The result of applying the options to a recorded frame. */
  private record Verdict(int viewFrame, Frame frame, boolean included, boolean excluded) {}

  final FrameTable frames = new FrameTable();
  final StackTable stacks = new StackTable();

  private final Profile profile;
  private final ViewOptions options;
  private final ThreadLabels labels;
  private final UnaryOperator<Frame> representative;
  private final @Nullable InlinedCodeLabels inlinedCode;
  private final List<NamePattern> include;
  private final List<NamePattern> exclude;
  private final @Nullable Verdict[] verdicts;

  /** The frames of the current stack, innermost first. */
  private final IntArrayList path = new IntArrayList();

  /**
   * Frames that have the same representative become one.
   *
   * @param inlinedCode null to leave those markers as they are
   */
  StackShaper(
      Profile profile,
      ViewOptions options,
      UnaryOperator<Frame> representative,
      @Nullable InlinedCodeLabels inlinedCode) {
    this.inlinedCode = inlinedCode;
    this.profile = profile;
    this.options = options;
    labels = new ThreadLabels(profile, options);
    this.representative = representative;
    include = options.include().stream().map(NamePattern::new).toList();
    exclude = options.exclude().stream().map(NamePattern::new).toList();
    verdicts = new Verdict[profile.frames().size()];
  }

  /** The view's stack for a recorded one, or {@link View#LEFT_OUT}. */
  int shape(int thread, int recorded) {
    path.clear();
    boolean included = include.isEmpty();
    int markers = 0;
    for (int at = recorded; at != StackTable.EMPTY; at = profile.stacks().parent(at)) {
      Verdict verdict = verdict(profile.stacks().frame(at));
      if (verdict.excluded()) {
        return View.LEFT_OUT;
      }
      included |= verdict.included();
      Frame frame = verdict.frame();
      if (!options.physical() || !InlinedCode.isPartOfCaller(frame)) {
        boolean isInlinedCode = InlinedCode.is(frame);
        path.add(
            isInlinedCode && inlinedCode != null
                ? intern(inlinedCode.of(at))
                : verdict.viewFrame());
        markers = frame.kind() == FrameKind.MARKER && !isInlinedCode ? markers + 1 : 0;
      }
    }
    if (!options.splits()) {
      return included ? pushPath(StackTable.EMPTY, markers) : View.LEFT_OUT;
    }
    Verdict root = judge(threadFrame(profile.threads().get(thread)));
    return (included || root.included()) && !root.excluded()
        ? pushPath(stacks.push(StackTable.EMPTY, root.viewFrame()), markers)
        : View.LEFT_OUT;
  }

  /**
   * Pushes the current stack's frames, cut to the greatest depth. The outermost markers do not
   * count towards that depth, and are never cut.
   */
  private int pushPath(int root, int markers) {
    if (path.isEmpty()) {
      return stacks.push(root, intern(NO_FRAMES));
    }
    int depth = path.size() - markers;
    int stack = push(root, depth, path.size());
    if (depth > options.maxDepth()) {
      depth = options.maxDepth();
      stack = stacks.push(stack, intern(Frame.marker("[cut to depth " + depth + "]")));
    }
    return push(stack, 0, depth);
  }

  private int push(int parent, int from, int to) {
    int stack = parent;
    for (int index = to - 1; index >= from; index--) {
      stack = stacks.push(stack, path.get(index));
    }
    return stack;
  }

  private Verdict verdict(int frame) {
    Verdict verdict = verdicts[frame];
    if (verdict == null) {
      verdict = judge(profile.frames().get(frame));
      verdicts[frame] = verdict;
    }
    return verdict;
  }

  private Verdict judge(Frame frame) {
    return new Verdict(intern(frame), frame, matches(include, frame), matches(exclude, frame));
  }

  private boolean matches(List<NamePattern> patterns, Frame frame) {
    return !patterns.isEmpty()
        && NamePattern.spellings(frame, options)
            .anyMatch(name -> patterns.stream().anyMatch(pattern -> pattern.matches(name)));
  }

  private int intern(Frame frame) {
    return frames.intern(representative.apply(frame));
  }

  private Frame threadFrame(ProfiledThread thread) {
    String label = options.threads() ? labels.withId(thread) : ThreadLabels.process(thread);
    return Frame.marker("[" + label + "]");
  }
}
