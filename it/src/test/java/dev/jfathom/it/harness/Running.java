package dev.jfathom.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A started process, whose output is collected. Closing it kills it and its descendants. */
public final class Running implements AutoCloseable {
  /** The timeout, reached only when something hangs. Emulated runs raise it with the property. */
  private static final Duration PATIENCE = Duration.ofMinutes(Integer.getInteger("patience", 3));

  private static final Duration POLL = Duration.ofMillis(10);

  private final Process process;
  private final String commandLine;
  private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
  private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
  private final CompletableFuture<Void> ended;

  Running(Process process, String commandLine) {
    this.process = process;
    this.commandLine = commandLine;
    ended =
        CompletableFuture.allOf(
            collect(process.getInputStream(), stdout),
            collect(process.getErrorStream(), stderr),
            process.onExit());
  }

  public int pid() {
    return (int) process.pid();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** The one process that it has started. */
  public ProcessHandle child() {
    return process.children().findAny().orElseThrow();
  }

  /** What the process has printed so far. */
  public String stdout() {
    return stdout.toString(UTF_8);
  }

  public String stderr() {
    return stderr.toString(UTF_8);
  }

  public void awaitStdout(String text) {
    await("'" + text + "' on stdout", () -> stdout().contains(text));
  }

  public void awaitStderr(String text) {
    await("'" + text + "' on stderr", () -> stderr().contains(text));
  }

  /** Waits until a process, this one or one under it, has used so much more CPU time. */
  public void awaitWork(long pid, Duration more) {
    Duration enough = Proc.cpuTime(pid).plus(more);
    await("CPU time", () -> Proc.cpuTime(pid).compareTo(enough) > 0);
  }

  /** Waits for a condition; fails if the process ends before it holds. */
  public void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      boolean lastChance = ended.isDone() || System.nanoTime() - deadline > 0;
      if (condition.getAsBoolean()) {
        return;
      }
      if (lastChance) {
        throw new AssertionError(
            "waited in vain for %s of: %s%nstdout: %s%nstderr: %s"
                .formatted(what, commandLine, stdout(), stderr()));
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  /** Writes to the process's standard input. */
  public void type(String text) {
    try {
      process.getOutputStream().write(text.getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a signal, named as in {@code TERM}, to this process alone. */
  public void signal(String name) {
    Command.of("sh", "-c", "kill -s $0 $1", name, pid()).run().succeeded();
  }

  /** Ends the process's input and waits for it to exit. */
  public Result finish() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    await("the exit", ended::isDone);
    return new Result(process.exitValue(), stdout(), stderr());
  }

  @Override
  public void close() {
    List<ProcessHandle> descendants = process.descendants().toList();
    handle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  private static CompletableFuture<Void> collect(InputStream from, ByteArrayOutputStream to) {
    return CompletableFuture.runAsync(
        () -> {
          try (from) {
            from.transferTo(to);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        task -> Thread.ofPlatform().daemon().start(task));
  }
}
