package dev.jfathom.cli.top.terminal;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes what a terminal sends, in both of its modes for the cursor keys. */
public final class Keys {
  /** A control sequence, a key with Alt, or one character. */
  private static final Pattern TOKEN =
      Pattern.compile("\\e\\[\\[?[0-?]*[ -/]*[@-~]?|\\eO.|\\e[^\\e]|.", Pattern.DOTALL);

  private static final Pattern UNFINISHED = Pattern.compile("\\e(O|\\[[0-?]{0,16})?\\z");

  private Keys() {}

  /**
   * Whether the input may end in a partial escape sequence. A lone ESC is the Escape key only if
   * nothing follows soon.
   */
  static boolean isUnfinished(String input) {
    return UNFINISHED.matcher(input).find();
  }

  /** Keys with no meaning are left out. */
  public static List<Key> decode(String input) {
    return TOKEN.matcher(input).results().flatMap(t -> Stream.ofNullable(key(t.group()))).toList();
  }

  private static @Nullable Key key(String token) {
    return switch (token) {
      case "\033[A", "\033OA" -> Key.Named.UP;
      case "\033[B", "\033OB" -> Key.Named.DOWN;
      case "\033[C", "\033OC" -> Key.Named.RIGHT;
      case "\033[D", "\033OD" -> Key.Named.LEFT;
      case "\033[5~" -> Key.Named.PAGE_UP;
      case "\033[6~" -> Key.Named.PAGE_DOWN;
      case "\033[H", "\033OH", "\033[1~", "\033[7~" -> Key.Named.HOME;
      case "\033[F", "\033OF", "\033[4~", "\033[8~" -> Key.Named.END;
      case "\r", "\n" -> Key.Named.ENTER;
      case "\t", "\033[Z" -> Key.Named.TAB;
      case "\177", "\b" -> Key.Named.BACKSPACE;
      case "\033" -> Key.Named.ESCAPE;
      case "\f" -> Key.Named.REDRAW;
      default ->
          Character.isISOControl(token.charAt(0)) ? null : new Key.Typed(token.codePointAt(0));
    };
  }
}
