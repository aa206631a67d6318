package dev.jfathom.cli.top.terminal;

/** A key that was pressed. */
public sealed interface Key {
  /** One that gives text. */
  record Typed(int character) implements Key {}

  /** Any other that has a meaning. */
  enum Named implements Key {
    UP,
    DOWN,
    LEFT,
    RIGHT,
    PAGE_UP,
    PAGE_DOWN,
    HOME,
    END,
    ENTER,
    TAB,
    BACKSPACE,
    ESCAPE,
    REDRAW
  }
}
