package dev.jfathom.formats.proto;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.formats.TestProfile;
import io.opentelemetry.proto.collector.profiles.v1development.ExportProfilesServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.profiles.v1development.Location;
import io.opentelemetry.proto.profiles.v1development.Profile;
import io.opentelemetry.proto.profiles.v1development.ProfilesData;
import io.opentelemetry.proto.profiles.v1development.ProfilesDictionary;
import io.opentelemetry.proto.profiles.v1development.Sample;
import io.opentelemetry.proto.profiles.v1development.ValueType;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every file is parsed by OpenTelemetry's own classes. */
class OtlpTest {
  private ProfilesData data;
  private ProfilesDictionary tables;

  @Test
  void everyEventIsAProfile() throws IOException {
    assertThat(parse(TestProfile.everyEvent()))
        .map(profile ->
            "%s every %d %s: %d"
                .formatted(
                    type(profile.getSampleType()),
                    profile.getPeriod(),
                    type(profile.getPeriodType()),
                    profile.getSamplesList().stream()
                        .flatMap(sample -> sample.getValuesList().stream())
                        .reduce(0L, Long::sum)))
        .containsExactly(
            "cpu/nanoseconds every 10000000 cpu/nanoseconds: 100000000",
            "wall/nanoseconds every 50000000 wall/nanoseconds: 200000000",
            "delay/nanoseconds every 0 delay/nanoseconds: 7000000",
            "allocated_space/bytes every 524288 allocated_space/bytes: 10485760",
            "page-faults/count every 100 page-faults/count: 400");
    assertThat(data.getResourceProfiles(0).getResource().getAttributesList())
        .map(attribute -> attribute.getKey() + "=" + text(attribute.getValue()))
        .containsExactly(
            "service.name=Demo", "process.pid=4242", "process.runtime.description=HotSpot 21");
  }

  @Test
  void stacksHaveLinesKindsAndLibraries() throws IOException {
    List<Sample> samples = parse(TestProfile.everyEvent()).getFirst().getSamplesList();
    assertThat(stack(samples.getFirst()))
        .containsExactly(
            "app.App.add app/App.java:20, app.App.work app/App.java:10 in  "
                + "profile.frame.type=jvm jfathom.frame.kind=compiled",
            "app.App.main app/App.java:3 in  profile.frame.type=jvm"
                + " jfathom.frame.kind=interpreted");
    assertThat(stack(samples.getLast()))
        .containsExactly(
            "futex :0 in [kernel.kallsyms] profile.frame.type=kernel jfathom.frame.kind=kernel",
            "Queue<int>::pop :0 in libjvm.so profile.frame.type=native jfathom.frame.kind=cpp");
  }

  @Test
  void anotherRuntimeGivesItsOwnFrameType() throws IOException {
    TestProfile toy = new TestProfile().add(1, TestProfile.toy(FrameKind.COMPILED, "add", 9));
    assertThat(stack(parse(toy).getFirst().getSamples(0)))
        .containsExactly(
            "a/b\\Cart->add cart.toy:9 in  profile.frame.type=toy jfathom.frame.kind=compiled");
  }

  @Test
  void nativeFramesHaveTheirBuildIdAndAddress() throws IOException {
    parse(new TestProfile().add(1, TestProfile.inZlib("", 0x3a40)));

    Location location = tables.getLocationTable(1);
    var mapping = tables.getMappingTable(location.getMappingIndex());
    assertThat(location(location)).startsWith("libz.so.1+0x3a40 :0 in libz.so.1 ");
    assertThat(location.getAddress()).isEqualTo(0x3a40);
    assertThat(List.of(mapping.getMemoryStart(), mapping.getMemoryLimit(), mapping.getFileOffset()))
        .containsExactly(0x3000L, 0x9000L, 0x2000L);
    assertThat(attributes(mapping.getAttributeIndicesList()))
        .isEqualTo("process.executable.build_id.gnu=c0ffee");
  }

  @Test
  void samplesHaveThreadsAndStates() throws IOException {
    assertThat(parse(TestProfile.everyEvent()).get(1).getSamplesList())
        .map(sample -> attributes(sample.getAttributeIndicesList()))
        .containsExactly(
            "thread.name=worker thread.id=2 jfathom.thread.state=running",
            "thread.name=worker thread.id=2 jfathom.thread.state=sleeping");
  }

  @Test
  void eachOfSeveralProcessesHasItsAttributes() throws IOException {
    assertThat(parse(TestProfile.threeProcesses()).getFirst().getSamplesList())
        .map(sample -> attributes(sample.getAttributeIndicesList()))
        .containsExactly(
            "thread.name=main thread.id=4242 jfathom.process.program=Demo"
                + " jfathom.process.runtime=Java",
            "thread.name=main thread.id=20 process.pid=20 jfathom.process.program=cart"
                + " jfathom.process.runtime=Toy",
            "thread.name=main thread.id=30 process.pid=30 jfathom.process.program=gzip");
  }

  @Test
  void equalSamplesAreOneWithATimeForEachValue() throws IOException {
    Profile profile =
        parse(new TestProfile().add(1, java("a")).add(1, java("b")).add(3, java("a"))).getFirst();
    assertThat(profile.getDurationNano()).isEqualTo(2_500_000_000L);
    assertThat(profile.getSamples(0).getValuesList()).containsExactly(10_000_000L, 30_000_000L);
    assertThat(profile.getSamples(0).getTimestampsUnixNanoList()).containsExactly(0L, 20_000_000L);
  }

  @Test
  void unknownTimesAreLeftOut() throws IOException {
    Profile profile =
        parse(new TestProfile().onlyStacks().add(1, java("a")).add(3, java("a"))).getFirst();
    assertThat(profile.getSamples(0).getValuesList()).containsExactly(4L);
    assertThat(profile.getSamples(0).getTimestampsUnixNanoList()).isEmpty();
  }

  @Test
  void tablesStartWithZeroAndHaveNoDuplicates() throws IOException {
    parse(TestProfile.everyEvent());
    for (List<? extends Message> table :
        List.of(
            tables.getMappingTableList(),
            tables.getLocationTableList(),
            tables.getFunctionTableList(),
            tables.getAttributeTableList(),
            tables.getStackTableList())) {
      assertThat(table).hasSizeGreaterThan(1).doesNotHaveDuplicates();
      assertThat(table.getFirst().getSerializedSize()).isZero();
    }
    assertThat(tables.getStringTableList()).startsWith("").doesNotHaveDuplicates();
    assertThat(tables.getLinkTable(0).getTraceId().toByteArray()).isEqualTo(new byte[16]);
  }

  @Test
  void hostileNamesStayText() throws IOException {
    Sample sample = parse(TestProfile.hostile()).getFirst().getSamples(0);
    assertThat(attributes(sample.getAttributeIndicesList())).contains(TestProfile.HOSTILE_AS_TEXT);
    assertThat(stack(sample).getFirst()).startsWith(TestProfile.HOSTILE_AS_TEXT + " ");
  }

  @Test
  void holdsTheDeepestStackAndNoStack() throws IOException {
    assertThat(stack(parse(TestProfile.deepest()).getFirst().getSamples(0))).hasSize(65_536);
    assertThat(parse(new TestProfile()).getFirst().getSamplesList()).isEmpty();
  }

  private List<Profile> parse(TestProfile profile) throws IOException {
    byte[] bytes = profile.bytes("otlp", options());
    data = ProfilesData.parseFrom(bytes);
    tables = data.getDictionary();
    assertKnownFieldsOnly(ExportProfilesServiceRequest.parseFrom(bytes));
    return data.getResourceProfiles(0).getScopeProfiles(0).getProfilesList();
  }

  /** A field with the wrong number or type would be parsed all the same, as an unknown one. */
  private static void assertKnownFieldsOnly(Object value) {
    if (value instanceof Message message) {
      assertThat(message.getUnknownFields().asMap()).isEmpty();
      message.getAllFields().values().forEach(OtlpTest::assertKnownFieldsOnly);
    } else if (value instanceof List<?> list) {
      list.forEach(OtlpTest::assertKnownFieldsOnly);
    }
  }

  private List<String> stack(Sample sample) {
    return tables.getStackTable(sample.getStackIndex()).getLocationIndicesList().stream()
        .map(index -> location(tables.getLocationTable(index)))
        .toList();
  }

  private String location(Location location) {
    String lines =
        location.getLinesList().stream()
            .map(line -> {
              var function = tables.getFunctionTable(line.getFunctionIndex());
              return tables.getStringTable(function.getNameStrindex())
                  + " "
                  + tables.getStringTable(function.getFilenameStrindex())
                  + ":"
                  + line.getLine();
            })
            .collect(joining(", "));
    int library = tables.getMappingTable(location.getMappingIndex()).getFilenameStrindex();
    return "%s in %s %s"
        .formatted(
            lines, tables.getStringTable(library), attributes(location.getAttributeIndicesList()));
  }

  private String attributes(List<Integer> indexes) {
    return indexes.stream()
        .map(tables::getAttributeTable)
        .map(pair -> tables.getStringTable(pair.getKeyStrindex()) + "=" + text(pair.getValue()))
        .collect(joining(" "));
  }

  private String type(ValueType type) {
    return tables.getStringTable(type.getTypeStrindex())
        + "/"
        + tables.getStringTable(type.getUnitStrindex());
  }

  private static String text(AnyValue value) {
    return value.hasIntValue() ? String.valueOf(value.getIntValue()) : value.getStringValue();
  }
}
