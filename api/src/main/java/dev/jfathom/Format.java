package dev.jfathom;

/** The formats in which a {@link Profile} can be written, with the extensions that pick them. */
public enum Format {
  /** The hottest methods as text: {@code .txt}. */
  SUMMARY("summary"),
  /** One line for each stack: {@code .collapsed}. */
  COLLAPSED("collapsed"),
  /** A page with a flame graph: {@code .html}. */
  HTML("flamegraph"),
  /** For JDK Mission Control and the {@code jfr} tool: {@code .jfr}. */
  JFR("jfr"),
  /** For {@code pprof}: {@code .pb.gz}. */
  PPROF("pprof"),
  /** OpenTelemetry's profiles: {@code .otlp}. */
  OTLP("otlp"),
  /** For speedscope: {@code .speedscope.json}. */
  SPEEDSCOPE("speedscope");

  final String optionName;

  Format(String optionName) {
    this.optionName = optionName;
  }
}
