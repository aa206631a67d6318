package dev.jfathom.formats.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.text.FindingWords;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredDetailTest {
  private static final Map<Class<?>, String> EXAMPLES =
      Map.of(
          String.class, TestProfile.HOSTILE,
          int.class, "-7",
          long.class, "12345678901",
          double.class, "0.1",
          boolean.class, "true");

  @TempDir Path folder;

  @Test
  void everyKindComesBackFromAFile() throws IOException {
    List<Finding> findings = everyKind();
    TestProfile profile = TestProfile.everyEvent();
    findings.forEach(profile::finding);

    assertThat(ProfileReader.read(Stored.file(folder, profile.build())).info().findings())
        .isEqualTo(findings);
  }

  @Test
  void everyKindThatHasWordsOfItsOwnIsASentence() {
    assertThat(everyKind())
        .filteredOn(one -> !one.is(Detail.Text.class) && !one.is(Detail.ApproximateInlining.class))
        .map(FindingWords::of)
        .doesNotHaveDuplicates()
        .allMatch(words -> words.endsWith("."));
  }

  /** Recordings contain these names. Add new kinds to the list, and change none that is in it. */
  @Test
  void theStoredNamesStayTheSame() throws IOException {
    assertThat(StoredDetail.kinds().map(StoredDetailTest::signature))
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(Path.of("src/test/resources/jfr/note-kinds.txt")));
  }

  @Test
  void aNoteOfAnUnknownKindKeepsItsTextAndEvent() throws IOException {
    Finding known = new Finding(new Detail.SlowPolling(5_000_000), "wall");
    Path file = Stored.file(folder, TestProfile.everyEvent().finding(known).build());
    String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
    Files.writeString(
        file, bytes.replace("SlowPolling", "FromTheNext"), StandardCharsets.ISO_8859_1);

    assertThat(ProfileReader.read(file).info().findings())
        .startsWith(Finding.text(FindingWords.of(known)).about("wall"));
  }

  @Test
  void fieldsMayBeAddedButNotMissingOrMalformed() {
    assertThat(new StoredDetail("Paused", Map.of("nanos", "5", "later", "x")).toDetail())
        .hasValue(new Detail.Paused(5));
    assertThat(new StoredDetail("Paused", Map.of()).toDetail()).isEmpty();
    assertThat(new StoredDetail("Paused", Map.of("nanos", "x")).toDetail()).isEmpty();
  }

  private static List<Finding> everyKind() {
    return StoredDetail.kinds().map(kind -> new Finding(example(kind), "wall")).toList();
  }

  private static Detail example(Class<?> kind) {
    Map<String, String> fields = new HashMap<>();
    for (RecordComponent field : kind.getRecordComponents()) {
      assertThat(EXAMPLES).containsKey(field.getType());
      fields.put(field.getName(), EXAMPLES.get(field.getType()));
    }
    return new StoredDetail(kind.getSimpleName(), fields).toDetail().orElseThrow();
  }

  private static String signature(Class<?> kind) {
    return Stream.of(kind.getRecordComponents())
        .map(field -> field.getType().getSimpleName() + " " + field.getName())
        .collect(Collectors.joining(", ", kind.getSimpleName() + "(", ")"));
  }
}
