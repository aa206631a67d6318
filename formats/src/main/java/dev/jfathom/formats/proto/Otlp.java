package dev.jfathom.formats.proto;

import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.proto.OtlpAttribute.Text;
import dev.jfathom.formats.proto.OtlpAttribute.Texts;
import dev.jfathom.formats.proto.OtlpAttribute.Whole;
import dev.jfathom.formats.text.ClosingSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Writes OpenTelemetry's {@code ProfilesData}, as of opentelemetry-proto 1.11, with a profile for
 * each event. The same bytes are an {@code ExportProfilesServiceRequest}.
 */
public final class Otlp {
  private static final int DATA_RESOURCE_PROFILES = 1;
  private static final int DATA_DICTIONARY = 2;
  private static final int RESOURCE_PROFILES_RESOURCE = 1;
  private static final int RESOURCE_PROFILES_SCOPE_PROFILES = 2;
  private static final int RESOURCE_ATTRIBUTE = 1;
  private static final int ATTRIBUTE_KEY = 1;
  private static final int ATTRIBUTE_VALUE = 2;
  private static final int SCOPE_PROFILES_SCOPE = 1;
  private static final int SCOPE_PROFILES_PROFILE = 2;
  private static final int SCOPE_NAME = 1;
  private static final int PROFILE_SAMPLE_TYPE = 1;
  private static final int PROFILE_SAMPLE = 2;
  private static final int PROFILE_TIME = 3;
  private static final int PROFILE_DURATION = 4;
  private static final int PROFILE_PERIOD_TYPE = 5;
  private static final int PROFILE_PERIOD = 6;
  private static final int PROFILE_ATTRIBUTES = 11;
  private static final int SAMPLE_STACK = 1;
  private static final int SAMPLE_ATTRIBUTES = 2;
  private static final int SAMPLE_VALUES = 4;
  private static final int SAMPLE_TIMES = 5;

  private final RecordingInfo info;
  private final ProcessLabels processes;
  private final long start;
  private final ViewOptions options;
  private final OtlpDictionary dictionary;

  private Otlp(Profile profile, ViewOptions options) {
    info = profile.info();
    processes = new ProcessLabels(profile);
    this.options = options;
    start = Conventions.epochNanos(info.start());
    dictionary = new OtlpDictionary(options);
  }

  /** A {@link dev.jfathom.core.view.ProfileWriter}. */
  public static void write(Profile profile, ViewOptions options, OutputStream out)
      throws IOException {
    Otlp otlp = new Otlp(profile, options);
    Message scope =
        new Message().message(SCOPE_PROFILES_SCOPE, new Message().string(SCOPE_NAME, "jfathom"));
    for (Series series : profile.series()) {
      scope.message(SCOPE_PROFILES_PROFILE, otlp.profile(profile.only(series)));
    }
    Message resourceProfiles =
        new Message()
            .message(RESOURCE_PROFILES_RESOURCE, otlp.resource())
            .message(RESOURCE_PROFILES_SCOPE_PROFILES, scope);
    new Message()
        .message(DATA_RESOURCE_PROFILES, resourceProfiles)
        .message(DATA_DICTIONARY, otlp.dictionary.encode())
        .drainTo(out);
    out.flush();
  }

  private Message resource() throws IOException {
    Message resource = new Message();
    for (OtlpAttribute attribute :
        List.of(
            new Text("service.name", options.titleFor(info)),
            new Whole("process.pid", info.pid()),
            new Text("process.runtime.description", info.runtime()))) {
      if (attribute.isKnown()) {
        resource.message(
            RESOURCE_ATTRIBUTE,
            new Message()
                .string(ATTRIBUTE_KEY, attribute.key())
                .message(ATTRIBUTE_VALUE, attribute.value()));
      }
    }
    return resource;
  }

  private Message profile(Profile profile) throws IOException {
    Event event = profile.event();
    Message type = dictionary.symbols.valueType(name(event), Conventions.unit(event));
    Message message = new Message().message(PROFILE_SAMPLE_TYPE, type);
    View view = View.detailed(profile, options);
    Symbols.Stacks stacks = dictionary.symbols.new Stacks(view);
    for (SampleGroup group : SampleGroup.of(profile.samples(), view)) {
      int stack = dictionary.stack(stacks.locations(group.stack()));
      message.message(PROFILE_SAMPLE, sample(profile, group).number(SAMPLE_STACK, stack));
    }
    if (info.isTimed()) {
      message.fixed(PROFILE_TIME, start).number(PROFILE_DURATION, info.duration().toNanos());
    }
    List<String> summary = ClosingSummary.render(profile).lines().toList();
    return message
        .message(PROFILE_PERIOD_TYPE, type)
        .number(PROFILE_PERIOD, event.interval())
        .numbers(
            PROFILE_ATTRIBUTES, dictionary.attributes(new Texts("pprof.profile.comment", summary)));
  }

  private Message sample(Profile profile, SampleGroup group) throws IOException {
    Samples samples = profile.samples();
    ProfiledThread thread = profile.threads().get(group.thread());
    long[] attributes =
        dictionary.attributes(
            new Text("thread.name", thread.name()),
            new Whole("thread.id", thread.tid()),
            new Whole("process.pid", thread.pid() == info.pid() ? 0 : thread.pid()),
            new Text("jfathom.process.program", processes.program(thread)),
            new Text("jfathom.process.runtime", processes.runtime(thread)),
            new Text(
                "jfathom.thread.state",
                Conventions.hasStates(profile.event()) ? group.stateName() : ""));
    Message sample = new Message().numbers(SAMPLE_ATTRIBUTES, attributes);
    if (!info.isTimed()) {
      return sample.numbers(SAMPLE_VALUES, group.column(samples::weight).sum());
    }
    return sample
        .numbers(SAMPLE_VALUES, group.column(samples::weight).toArray())
        .fixeds(SAMPLE_TIMES, group.column(row -> timestamp(samples.timeNanos(row))).toArray());
  }

  /**
   * OTLP requires timestamps before the profile's end, but {@code [unsampled]} rows are at the end.
   */
  private long timestamp(long sinceStart) {
    return start + Math.clamp(sinceStart, 0, info.duration().toNanos() - 1);
  }

  /** The event's name in the OTLP specification, or pprof's name if the specification has none. */
  private static String name(Event event) {
    return switch (event.kind()) {
      case CPU -> "cpu";
      case WALL -> "wall";
      case ALLOC -> "allocated_space";
      case LOCK -> "delay";
      case COUNTER -> event.name();
    };
  }
}
