package dev.jfathom.recorder.proc;

import com.carrotsearch.hppc.IntHashSet;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Takes no samples, but reports new code, new programs and the exits of processes. It replaces
 * perf's events where perf does not sample CPU time.
 */
public final class ProcSource implements Source {
  private final class Member {
    final ProcessFiles files;
    final PidWatch pidWatch;
    String program = "";
    CodeWatch code;

    Member(int pid) {
      files = new ProcessFiles(pid);
      code = new CodeWatch(files, sink);
      pidWatch = new PidWatch(pid);
    }
  }

  private final SampleSink sink;
  private final boolean followsChildren;
  private final List<Member> members = new ArrayList<>();
  private IntHashSet seen = new IntHashSet();
  private int newestId;
  private int firstPid;

  public ProcSource(SampleSink sink, boolean followsChildren) {
    this.sink = sink;
    this.followsChildren = followsChildren;
  }

  /** The processes that the target has started, and that have not been reaped. */
  public int[] descendants() {
    return pids().filter(pid -> pid != firstPid).toArray();
  }

  @Override
  public void prepare(int pid) {
    firstPid = pid;
    members.add(new Member(pid));
  }

  @Override
  public void beforeDrain() {
    if (followsChildren) {
      findChildren();
    }
    for (Member member : members) {
      reportCode(member);
    }
    // Report exits last. A lane is delivered in order, and an exit has the present time, so a
    // mapping that followed it would arrive after the samples that need it.
    for (int i = members.size() - 1; i >= 0; i--) {
      if (members.get(i).pidWatch.isReaped()) {
        Member gone = members.remove(i);
        gone.pidWatch.close();
        sink.threadExited(gone.files.pid(), gone.files.pid(), System.nanoTime());
      }
    }
  }

  @Override
  public void close() {
    members.forEach(member -> member.pidWatch.close());
  }

  private IntStream pids() {
    return members.stream()
        .filter(member -> !member.pidWatch.isReaped())
        .mapToInt(member -> member.files.pid());
  }

  /** Follows the children that members have started. One that is already an orphan is missed. */
  private void findChildren() {
    int newest = Host.newestThreadId();
    if (newest == newestId) {
      return;
    }
    newestId = newest;
    int[] processes = Host.processes();
    IntHashSet parents = IntHashSet.from(pids().toArray());
    for (int pid : processes) {
      if (!seen.contains(pid) && parents.contains(new ProcessFiles(pid).parent())) {
        parents.add(pid);
        members.add(new Member(pid));
      }
    }
    seen = IntHashSet.from(processes);
  }

  private void reportCode(Member member) {
    // Empty for another user's process, whose mappings may still be readable.
    String program = member.files.programStamp();
    if (member.pidWatch.isReaped()) {
      return;
    }
    if (!program.isEmpty()) {
      if (!program.equals(member.program) && !member.program.isEmpty()) {
        sink.execed(member.files.pid());
        member.code = new CodeWatch(member.files, sink);
      }
      member.program = program;
    }
    member.code.poll();
  }
}
