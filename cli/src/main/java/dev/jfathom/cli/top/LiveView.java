package dev.jfathom.cli.top;

import dev.jfathom.cli.output.Stdout;
import dev.jfathom.cli.top.terminal.Key;
import dev.jfathom.cli.top.terminal.Line;
import dev.jfathom.cli.top.terminal.Screen;
import dev.jfathom.cli.top.terminal.Screen.Size;
import dev.jfathom.cli.top.terminal.Style;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.recorder.Pauses;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the dashboard on the terminal and answers the keys, all on one thread. */
public final class LiveView {
  private static final Duration BACKGROUND_POLL = Duration.ofMillis(100);

  private final Dashboard dashboard;
  private final Supplier<Path> saver;
  private final AtomicBoolean mustSuspend = new AtomicBoolean();

  /** The save in progress. It runs in the background, since writing HTML can take seconds. */
  private @Nullable CompletableFuture<Path> saving;

  private final List<CompletableFuture<Path>> saves = new ArrayList<>();

  /** The saver writes what has been collected, or throws a {@link SetupException}. */
  public LiveView(History history, ViewOptions options, Supplier<Path> saver) {
    dashboard = new Dashboard(history, options, Runtime.getRuntime().availableProcessors());
    this.saver = saver;
  }

  /** Whether standard input and output are a terminal that can place its cursor. */
  public static boolean isPossible() {
    String type = System.getenv().getOrDefault("TERM", "");
    return Stdout.isTerminal() && !type.matches("|unknown|dumb.*");
  }

  /** For a handler of Ctrl-Z: gives the terminal back, and then suspends the process. */
  public void suspend() {
    mustSuspend.set(true);
  }

  /**
   * Runs until the user quits or {@code isOver} is true, and then restores the terminal. While
   * jfathom is a background job, it keeps recording but does not touch the terminal.
   *
   * @throws IOException if the terminal has gone
   */
  public void run(BooleanSupplier isOver) throws IOException {
    while (!isOver.getAsBoolean()) {
      if (mustSuspend.getAndSet(false)) {
        Pauses.stopProcess();
      } else if (Pauses.isInBackground()) {
        LockSupport.parkNanos(BACKGROUND_POLL.toNanos());
      } else {
        try (Screen screen = Screen.open()) {
          if (show(screen, () -> isOver.getAsBoolean() || mustSuspend.get())) {
            return;
          }
        }
      }
    }
  }

  /** The result of each save that was requested; the last may still be in progress. */
  public List<CompletableFuture<Path>> saves() {
    return List.copyOf(saves);
  }

  /** Why a save failed, in one line. */
  public static String explain(Throwable failure) {
    return failure instanceof SetupException
        ? String.valueOf(failure.getMessage())
        : "cannot save: " + failure;
  }

  /** Returns whether the user has quit. */
  private boolean show(Screen screen, BooleanSupplier mustLeave) throws IOException {
    Size drawnAt = null;
    while (!mustLeave.getAsBoolean()) {
      Size size = screen.size();
      boolean isResized = !size.equals(drawnAt);
      if (isResized) {
        screen.forget();
        drawnAt = size;
      }
      if (reportSave() || isResized || dashboard.isStale()) {
        draw(screen, size);
      }
      for (Key key : screen.readKeys()) {
        switch (dashboard.press(key)) {
          case QUIT -> {
            return true;
          }
          case SAVE -> save();
          case REDRAW -> screen.forget();
          case NONE -> {}
        }
        draw(screen, size);
      }
    }
    return false;
  }

  private void draw(Screen screen, Size size) throws IOException {
    screen.draw(dashboard.render(size.columns(), size.rows()), size.columns());
  }

  private void save() {
    if (saving == null) {
      saving = CompletableFuture.supplyAsync(saver, task -> Thread.ofPlatform().start(task));
      saves.add(saving);
    }
    dashboard.say(Line.of("Saving...", Style.LABEL));
  }

  /** Returns whether a save has ended since the last call. */
  private boolean reportSave() {
    CompletableFuture<Path> ended = saving;
    if (ended == null || !ended.isDone()) {
      return false;
    }
    saving = null;
    if (!ended.isCompletedExceptionally()) {
      dashboard.say(Line.of("Wrote " + ended.join(), Style.GOOD));
    } else {
      dashboard.say(Line.of(explain(ended.exceptionNow()), Style.BAD));
    }
    return true;
  }
}
