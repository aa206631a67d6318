package dev.jfathom.formats.proto;

import com.google.protobuf.CodedOutputStream;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.GroupedPairs;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.view.View;
import dev.jfathom.formats.proto.OtlpAttribute.Text;
import dev.jfathom.formats.proto.OtlpAttribute.Whole;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The samples of one OTLP profile. They have a value and a timestamp for each row, so they are not
 * built in memory. Their size is computed first, and then they are written straight to the stream.
 */
final class OtlpSamples {
  private static final int PROFILE_SAMPLE = 2;
  private static final int SAMPLE_STACK = 1;
  private static final int SAMPLE_ATTRIBUTES = 2;
  private static final int SAMPLE_VALUES = 4;
  private static final int SAMPLE_TIMES = 5;

  /** The encoded fields that come before and after a sample's lists of values and times. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Sample(SampleGroup group, byte[] before, byte[] after) {}

  private final RecordingInfo info;
  private final SampleGroups groups;
  private final List<Sample> samples = new ArrayList<>();

  /** Takes the profile's main event, and adds what its samples refer to to the dictionary. */
  OtlpSamples(Profile profile, View view, ProcessLabels processes, OtlpDictionary dictionary)
      throws IOException {
    info = profile.info();
    groups = new SampleGroups(profile.samples(), view);
    Event event = profile.event();
    Symbols.Stacks stacks = dictionary.symbols.new Stacks(view);
    for (SampleGroup group : groups.all()) {
      int stack = dictionary.stack(stacks.locations(group.stack));
      ProfiledThread thread = profile.threads().get(group.thread);
      long[] attributes =
          dictionary.attributes(
              new Text("thread.name", thread.name()),
              new Whole("thread.id", thread.tid()),
              new Whole("process.pid", thread.pid() == info.pid() ? 0 : thread.pid()),
              new Text("jfathom.process.program", processes.program(thread)),
              new Text("jfathom.process.runtime", processes.runtime(thread)),
              new Text(
                  "jfathom.thread.state", Conventions.hasStates(event) ? group.stateName() : ""));
      Message before = new Message().numbers(SAMPLE_ATTRIBUTES, attributes);
      if (!info.isTimed()) {
        before.numbers(SAMPLE_VALUES, group.weight());
      }
      samples.add(
          new Sample(group, before.toBytes(), new Message().number(SAMPLE_STACK, stack).toBytes()));
    }
  }

  /** How many bytes {@link #writeTo} writes. */
  long size() {
    return samples.stream()
        .mapToLong(sample -> Message.delimitedSize(PROFILE_SAMPLE, sizeOf(sample)))
        .sum();
  }

  void writeTo(CodedOutputStream out) throws IOException {
    GroupedPairs rows = groups.weightsAndTimes();
    long start = Conventions.epochNanos(info.start());
    // OTLP requires timestamps before the profile's end, but [unsampled] rows are at the end.
    long latest = info.duration().toNanos() - 1;
    for (int number = 0; number < samples.size(); number++) {
      Sample sample = samples.get(number);
      Message.startDelimited(out, PROFILE_SAMPLE, sizeOf(sample));
      out.writeRawBytes(sample.before());
      if (info.isTimed()) {
        Message.startDelimited(out, SAMPLE_VALUES, sample.group().bytesOfWeights());
        rows.forEach(number, (weight, _) -> out.writeInt64NoTag(weight));
        Message.startDelimited(out, SAMPLE_TIMES, bytesOfTimes(sample));
        rows.forEach(
            number, (_, time) -> out.writeFixed64NoTag(start + Math.clamp(time, 0, latest)));
      }
      out.writeRawBytes(sample.after());
    }
  }

  private long sizeOf(Sample sample) {
    long lists =
        Message.delimitedSize(SAMPLE_VALUES, sample.group().bytesOfWeights())
            + Message.delimitedSize(SAMPLE_TIMES, bytesOfTimes(sample));
    return sample.before().length + (info.isTimed() ? lists : 0) + sample.after().length;
  }

  private static long bytesOfTimes(Sample sample) {
    return (long) sample.group().rows() * Long.BYTES;
  }
}
