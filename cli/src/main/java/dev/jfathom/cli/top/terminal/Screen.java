package dev.jfathom.cli.top.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import org.jline.terminal.Attributes;
import org.jline.terminal.Attributes.ControlChar;
import org.jline.terminal.Attributes.InputFlag;
import org.jline.terminal.Attributes.LocalFlag;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.jline.utils.Curses;
import org.jline.utils.InfoCmp.Capability;

/**
 * The terminal in raw mode, on the alternate screen. Closing this restores it.
 *
 * <p>JLine sets the modes and knows the control sequences. The streams are used directly, since
 * JLine's reader leaves a read pending. In a background job that read would stop jfathom, even
 * while a thread of the target is suspended.
 */
public final class Screen implements AutoCloseable {
  public record Size(int columns, int rows) {}

  /** The size that is assumed for a terminal that does not know its own, such as a serial line. */
  private static final Size USUAL_SIZE = new Size(80, 24);

  private static final int MAX_SIDE = 2000;
  private static final int READ_BYTES = 4096;
  private static final int READ_TIMEOUT_TENTHS = 1;
  private static final int DISABLED = 0;
  private static final int MIN_COLORS = 8;

  /**
   * The time limit for restoring the terminal at exit. A blocked terminal must not prevent the
   * exit.
   */
  private static final Duration LAST_RESTORE = Duration.ofSeconds(1);

  private final Terminal terminal;
  private final Attributes original;
  private final boolean hasColor;
  private final InputStream in = new FileInputStream(FileDescriptor.in);
  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private final Thread restoreAtExit = new Thread(this::restoreInTime);

  private List<List<Line.Span>> drawn = List.of();
  private boolean isRestored;

  private Screen(Terminal terminal) {
    this.terminal = terminal;
    original = terminal.getAttributes();
    Integer colors = terminal.getNumericCapability(Capability.max_colors);
    hasColor =
        colors != null
            && colors >= MIN_COLORS
            && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
  }

  public static Screen open() throws IOException {
    Screen screen =
        new Screen(
            TerminalBuilder.builder()
                .system(true)
                .systemOutput(TerminalBuilder.SystemOutput.SysOut)
                .provider(TerminalBuilder.PROP_PROVIDER_FFM)
                .dumb(false)
                .nativeSignals(false)
                .graphemeCluster(false)
                .encoding(UTF_8)
                .build());
    Runtime.getRuntime().addShutdownHook(screen.restoreAtExit);
    screen.enter();
    return screen;
  }

  public Size size() {
    var size = terminal.getSize();
    return size.getColumns() <= 0 || size.getRows() <= 0
        ? USUAL_SIZE
        : new Size(Math.min(size.getColumns(), MAX_SIDE), Math.min(size.getRows(), MAX_SIDE));
  }

  /** Waits at most 0.1 s for input, and another 0.1 s for the rest of an escape sequence. */
  public List<Key> readKeys() throws IOException {
    byte[] bytes = new byte[READ_BYTES];
    int length = Math.max(0, in.read(bytes));
    if (Keys.isUnfinished(new String(bytes, 0, length, UTF_8))) {
      length += Math.max(0, in.read(bytes, length, bytes.length - length));
    }
    return Keys.decode(new String(bytes, 0, length, UTF_8));
  }

  /** Makes the next {@link #draw} start from a clean screen. */
  public void forget() {
    drawn = List.of();
  }

  /** Rewrites the lines that have changed. */
  public synchronized void draw(List<Line> lines, int width) throws IOException {
    if (isRestored) {
      return;
    }
    StringBuilder text = new StringBuilder(drawn.isEmpty() ? code(Capability.clear_screen) : "");
    for (int row = 0; row < lines.size(); row++) {
      Line line = lines.get(row);
      if (row >= drawn.size() || !line.spans().equals(drawn.get(row))) {
        AttributedStringBuilder styled = new AttributedStringBuilder();
        line.spans().forEach(span -> styled.append(span.text(), attributes(span.style())));
        text.append(code(Capability.cursor_address, row, 0)).append(styled.toAnsi(terminal));
        // On a full line, clearing to the end would erase the last character.
        text.append(line.width() < width ? code(Capability.clr_eol) : "");
      }
    }
    drawn = lines.stream().map(Line::spans).toList();
    write(text.toString());
  }

  @Override
  public void close() {
    restore();
    Runtime.getRuntime().removeShutdownHook(restoreAtExit);
  }

  /**
   * Enters raw mode. Ctrl-C and Ctrl-Z still send signals. Ctrl-\ is disabled, since the JVM would
   * print jfathom's own thread dump over the screen.
   */
  private void enter() throws IOException {
    Attributes raw = new Attributes(original);
    raw.setLocalFlags(EnumSet.of(LocalFlag.ICANON, LocalFlag.ECHO, LocalFlag.IEXTEN), false);
    raw.setInputFlag(InputFlag.IXON, false);
    raw.setControlChar(ControlChar.VMIN, 0);
    raw.setControlChar(ControlChar.VTIME, READ_TIMEOUT_TENTHS);
    raw.setControlChar(ControlChar.VQUIT, DISABLED);
    terminal.setAttributes(raw);
    write(code(Capability.enter_ca_mode) + code(Capability.cursor_invisible));
  }

  private synchronized void restore() {
    if (isRestored) {
      return;
    }
    isRestored = true;
    try (terminal) {
      // On a terminal with no alternate screen, the shell's prompt then appears on the last line.
      write(
          code(Capability.cursor_address, Math.max(0, drawn.size() - 1), 0)
              + code(Capability.clr_eol)
              + code(Capability.cursor_normal)
              + code(Capability.exit_ca_mode));
      terminal.setAttributes(original);
    } catch (IOException | UncheckedIOException | IOError hungUp) {
      // There is no terminal left to restore.
    }
  }

  private void restoreInTime() {
    try {
      Thread.ofPlatform().daemon().start(this::restore).join(LAST_RESTORE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void write(String text) throws IOException {
    out.write(text.getBytes(UTF_8));
  }

  /** The control sequence for a capability; empty if the terminal lacks it. */
  private String code(Capability capability, Object... parameters) {
    String template = terminal.getStringCapability(capability);
    return template == null ? "" : Curses.tputs(template, parameters);
  }

  private AttributedStyle attributes(Style style) {
    AttributedStyle plain = AttributedStyle.DEFAULT;
    return switch (style) {
      case PLAIN -> plain;
      case STRONG -> plain.bold();
      case FAINT -> plain.faint();
      case LABEL -> colored(plain, AttributedStyle.CYAN);
      case HEADING ->
          colored(hasColor ? plain.inverse() : plain.underline(), AttributedStyle.GREEN);
      case SORTED_HEADING -> attributes(Style.HEADING).bold();
      case SELECTED -> colored(plain.inverse(), AttributedStyle.CYAN);
      case ALERT -> colored(plain.inverse().bold(), AttributedStyle.YELLOW);
      case GOOD -> colored(plain, AttributedStyle.GREEN);
      case BAD -> colored(plain.bold(), AttributedStyle.RED);
      case GC -> colored(plain, AttributedStyle.YELLOW);
      case JIT -> colored(plain, AttributedStyle.MAGENTA);
    };
  }

  private AttributedStyle colored(AttributedStyle style, int color) {
    return hasColor ? style.foreground(color) : style;
  }
}
