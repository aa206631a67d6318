package dev.jfathom.cli.top.terminal;

/** How text looks. Each style can be told from its neighbours without its colour. */
public enum Style {
  PLAIN,
  STRONG,
  FAINT,
  LABEL,
  HEADING,
  SORTED_HEADING,
  SELECTED,
  ALERT,
  GOOD,
  BAD,
  GC,
  JIT
}
