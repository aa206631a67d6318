package dev.jfathom.it.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jfathom.hotspot.meta.SourceMap;
import java.util.List;

/** The reader of Kotlin's source maps. The input is an SMAP. */
final class SmapParser implements Parser {
  /** As kotlinc 2.2 writes it, with a range in each of the other forms that JSR 45 allows. */
  private static final String EXAMPLE =
      """
      SMAP
      Main.kt
      Kotlin
      *S Kotlin
      *F
      + 1 Main.kt
      MainKt
      + 2 Lib.kt
      LibKt
      3 fake.kt
      *L
      1#1,27:1
      6#2:28
      8#2,5:35
      1#3:40
      4#2,2:41,3
      9:50
      *S KotlinDebug
      *F
      + 1 Main.kt
      MainKt
      *L
      8#1:28
      22#1:35,5
      *E
      """;

  private static final int LINES_ASKED = 64;

  @Override
  public List<byte[]> examples() {
    return List.of(EXAMPLE.getBytes(ISO_8859_1));
  }

  @Override
  public boolean read(byte[] input) {
    SourceMap map = SourceMap.parse(new String(input, ISO_8859_1));
    for (int line = -1; line < LINES_ASKED; line++) {
      SourceMap.Place place = map.placeOf(line);
      if (place != null && place.line() < 0) {
        throw new AssertionError("line " + line + " is at " + place);
      }
    }
    return new SourceMap.Place("Main.kt", 22).equals(map.placeOf(37));
  }
}
