package dev.jfathom.cli.top;

import dev.jfathom.cli.top.terminal.Key;
import java.util.ArrayList;
import java.util.List;

/** What the user has chosen to see, and what each key does to it. */
final class Controls {
  /** An action that a key requests and that the caller must carry out. */
  enum Request {
    NONE,
    SAVE,
    REDRAW,
    QUIT
  }

  private static final int MAX_FILTER_LENGTH = 200;
  private static final int MAX_OPEN_PANES = 1000;

  /** Each list has its main table first, and then what was opened from it. */
  final List<Pane> methodPanes = new ArrayList<>(List.of(new Pane("")));

  final List<Pane> threadPanes = new ArrayList<>(List.of(new Pane("")));
  final Pane helpPane = new Pane("");

  MethodTables.Order methodOrder = MethodTables.Order.SELF;
  ThreadTables.Order threadOrder = ThreadTables.Order.CPU;

  /** How often the event key was pressed. The event shown is this modulo the number of events. */
  int event;

  boolean onThreads;
  boolean showsAll;
  boolean showsHelp;
  boolean isZoomed;
  boolean isPaused;
  boolean isTyping;

  Pane focused() {
    return showsHelp ? helpPane : panes().getLast();
  }

  boolean canGoBack() {
    return showsHelp || panes().size() > 1;
  }

  Request press(Key key) {
    return switch (key) {
      case Key.Named named -> press(named);
      case Key.Typed(int character) when isTyping -> {
        if (focused().filter.length() < MAX_FILTER_LENGTH) {
          setFilter(focused().filter + Character.toString(character));
        }
        yield Request.NONE;
      }
      case Key.Typed(int character) -> command(character);
    };
  }

  private Request press(Key.Named key) {
    switch (key) {
      case UP -> focused().move(-1);
      case DOWN -> focused().move(1);
      case PAGE_UP -> focused().movePages(-1);
      case PAGE_DOWN -> focused().movePages(1);
      case HOME -> focused().toTop();
      case END -> focused().move(Integer.MAX_VALUE);
      case TAB -> {
        isTyping = false;
        onThreads = !onThreads;
      }
      case ENTER, RIGHT -> open();
      case LEFT -> goBack();
      case BACKSPACE -> erase();
      case ESCAPE -> escape();
      case REDRAW -> {
        return Request.REDRAW;
      }
    }
    return Request.NONE;
  }

  private Request command(int character) {
    switch (character) {
      case 'q' -> {
        return Request.QUIT;
      }
      case 'w' -> {
        return Request.SAVE;
      }
      case 'k' -> focused().move(-1);
      case 'j' -> focused().move(1);
      case 's' -> sort();
      case '/' -> isTyping = !showsHelp;
      case 'e' -> event++;
      case 'a' -> showsAll = !showsAll;
      case 'z' -> isZoomed = !isZoomed;
      case 'p', ' ' -> isPaused = !isPaused;
      case '?', 'h' -> showsHelp = !showsHelp;
      default -> {}
    }
    return Request.NONE;
  }

  private List<Pane> panes() {
    return onThreads ? threadPanes : methodPanes;
  }

  private void open() {
    if (isTyping || showsHelp) {
      isTyping = false;
      showsHelp = false;
    } else if (panes().size() < (onThreads ? 2 : MAX_OPEN_PANES)) {
      focused().selection().ifPresent(subject -> panes().add(new Pane(subject)));
    }
  }

  private void goBack() {
    if (showsHelp) {
      showsHelp = false;
    } else if (!isTyping && panes().size() > 1) {
      panes().removeLast();
    }
  }

  private void escape() {
    if (isTyping || !focused().filter.isEmpty()) {
      isTyping = false;
      setFilter("");
    } else {
      goBack();
    }
  }

  private void erase() {
    String filter = focused().filter;
    if (!isTyping) {
      goBack();
    } else if (!filter.isEmpty()) {
      setFilter(filter.substring(0, filter.offsetByCodePoints(filter.length(), -1)));
    }
  }

  private void setFilter(String filter) {
    focused().filter = filter;
    focused().toTop();
  }

  /** Switches to the next sort order. Only the main tables have more than one. */
  private void sort() {
    if (canGoBack()) {
      return;
    }
    if (onThreads) {
      threadOrder = after(threadOrder, ThreadTables.Order.values());
    } else {
      methodOrder = after(methodOrder, MethodTables.Order.values());
    }
    focused().toTop();
  }

  private static <T> T after(T value, T[] all) {
    return all[(List.of(all).indexOf(value) + 1) % all.length];
  }
}
