package dev.jfathom.formats.html;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.SamplingError;
import dev.jfathom.formats.text.ClosingSummary;
import java.io.IOException;
import java.util.stream.IntStream;

/** Writes how a profile's main event was recorded, and how far it can be trusted. */
final class RecordingData {
  private RecordingData() {}

  /** Writes the object {@code name}; {@code leftOut} samples were dropped by filters. */
  static void write(PageJson json, String name, Profile profile, long leftOut) throws IOException {
    json.object(
        name,
        Quality.of(profile),
        quality -> {
          info(json, profile.info());
          json.object("event", profile.event(), event -> event(json, event, profile));
          quality(json, quality);
          json.number("leftOut", leftOut);
          json.text("inlining", inlining(profile, quality));
          json.texts("notes", ClosingSummary.notes(quality, profile.info()));
        });
  }

  private static void info(PageJson json, RecordingInfo info) {
    json.flag("ours", info.isOurs());
    json.flag("timed", info.isTimed());
    json.text("program", info.program());
    json.number("pid", info.pid());
    json.text("runtime", info.runtime());
    json.text("engine", info.engine());
    json.number("startMillis", info.start().toEpochMilli());
    json.number("durationMillis", info.duration().toMillis());
    json.number("cpuNanos", info.targetCpuTime().toNanos());
  }

  private static void event(PageJson json, Event event, Profile profile) {
    json.text("name", event.name());
    json.text("kind", PageJson.word(event.kind()));
    json.text("unit", PageJson.word(event.unit()));
    json.number("interval", event.interval());
    json.number("stepNanos", event.stepNanos());
    SamplingError.of(profile)
        .ifPresent(error -> json.fraction("sampleWeight", error.sampleWeight()));
  }

  private static void quality(PageJson json, Quality quality) throws IOException {
    json.number("samples", quality.samples());
    json.number("complete", quality.complete());
    json.number("guessed", quality.guessed());
    json.number("inlinedCode", quality.inlinedCode());
    json.objects(
        "incomplete",
        quality.incomplete(),
        reason -> {
          json.text("reason", reason.description());
          json.number("samples", reason.samples());
        });
    json.number("unsampled", quality.unsampled());
    json.number("lost", quality.lost());
    quality.cpuShare().ifPresent(share -> json.fraction("cpuShare", share));
  }

  private static String inlining(Profile profile, Quality quality) {
    RecordingInfo info = profile.info();
    if (quality.inlinedCode() > 0) {
      return "marked";
    }
    if (info.has(Detail.ApproximateInlining.class)) {
      return "approximate";
    }
    if (!info.isOurs()) {
      return "unknown";
    }
    boolean hasJava =
        IntStream.range(0, profile.frames().size())
            .anyMatch(frame -> profile.frames().get(frame).isManaged());
    return hasJava ? "exact" : "none";
  }
}
