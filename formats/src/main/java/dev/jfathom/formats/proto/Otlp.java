package dev.jfathom.formats.proto;

import com.google.protobuf.CodedOutputStream;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.proto.OtlpAttribute.Text;
import dev.jfathom.formats.proto.OtlpAttribute.Texts;
import dev.jfathom.formats.proto.OtlpAttribute.Whole;
import dev.jfathom.formats.text.ClosingSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes OpenTelemetry's {@code ProfilesData}, as of opentelemetry-proto 1.11, with a profile for
 * each event. The same bytes are an {@code ExportProfilesServiceRequest}.
 */
public final class Otlp {
  private static final int BUFFER_BYTES = 64 * 1024;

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
  private static final int PROFILE_TIME = 3;
  private static final int PROFILE_DURATION = 4;
  private static final int PROFILE_PERIOD_TYPE = 5;
  private static final int PROFILE_PERIOD = 6;
  private static final int PROFILE_ATTRIBUTES = 11;

  /** The message of one event: its samples, and the encoded fields before and after them. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record EventProfile(byte[] before, OtlpSamples samples, byte[] after) {
    long size() {
      return before.length + samples.size() + after.length;
    }
  }

  private final RecordingInfo info;
  private final ProcessLabels processes;
  private final ViewOptions options;
  private final OtlpDictionary dictionary;

  private Otlp(Profile profile, ViewOptions options) {
    info = profile.info();
    processes = new ProcessLabels(profile);
    this.options = options;
    dictionary = new OtlpDictionary(options);
  }

  /** Writes a profile, with the contract of {@link dev.jfathom.core.view.ProfileWriter}. */
  public static void write(Profile profile, ViewOptions options, OutputStream out)
      throws IOException {
    Otlp otlp = new Otlp(profile, options);
    byte[] scopeHead =
        new Message()
            .message(SCOPE_PROFILES_SCOPE, new Message().string(SCOPE_NAME, "jfathom"))
            .toBytes();
    long scopeSize = scopeHead.length;
    List<EventProfile> profiles = new ArrayList<>();
    for (Series series : profile.series()) {
      profiles.add(otlp.profile(profile.only(series)));
      scopeSize += Message.delimitedSize(SCOPE_PROFILES_PROFILE, profiles.getLast().size());
    }
    byte[] resource = new Message().message(RESOURCE_PROFILES_RESOURCE, otlp.resource()).toBytes();
    long size =
        resource.length + Message.delimitedSize(RESOURCE_PROFILES_SCOPE_PROFILES, scopeSize);
    byte[] dictionary = otlp.dictionary.encode().toBytes();
    if (Message.delimitedSize(DATA_RESOURCE_PROFILES, size)
            + Message.delimitedSize(DATA_DICTIONARY, dictionary.length)
        > Integer.MAX_VALUE) {
      throw new SetupException(
          "an OTLP message is limited to 2 GiB, and this profile needs more; choose another"
              + " format");
    }

    CodedOutputStream coded = CodedOutputStream.newInstance(out, BUFFER_BYTES);
    Message.startDelimited(coded, DATA_RESOURCE_PROFILES, size);
    coded.writeRawBytes(resource);
    Message.startDelimited(coded, RESOURCE_PROFILES_SCOPE_PROFILES, scopeSize);
    coded.writeRawBytes(scopeHead);
    for (EventProfile one : profiles) {
      Message.startDelimited(coded, SCOPE_PROFILES_PROFILE, one.size());
      coded.writeRawBytes(one.before());
      one.samples().writeTo(coded);
      coded.writeRawBytes(one.after());
    }
    coded.writeByteArray(DATA_DICTIONARY, dictionary);
    coded.flush();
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

  private EventProfile profile(Profile profile) throws IOException {
    Event event = profile.event();
    Message type = dictionary.symbols.valueType(name(event), Conventions.unit(event));
    Message before = new Message().message(PROFILE_SAMPLE_TYPE, type);
    OtlpSamples samples =
        new OtlpSamples(profile, View.detailed(profile, options), processes, dictionary);
    Message after = new Message();
    if (info.isTimed()) {
      after
          .fixed(PROFILE_TIME, Conventions.epochNanos(info.start()))
          .number(PROFILE_DURATION, info.duration().toNanos());
    }
    List<String> summary = ClosingSummary.render(profile).lines().toList();
    after
        .message(PROFILE_PERIOD_TYPE, type)
        .number(PROFILE_PERIOD, event.interval())
        .numbers(
            PROFILE_ATTRIBUTES, dictionary.attributes(new Texts("pprof.profile.comment", summary)));
    return new EventProfile(before.toBytes(), samples, after.toBytes());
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
