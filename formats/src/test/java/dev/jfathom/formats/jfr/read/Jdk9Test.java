package dev.jfathom.formats.jfr.read;

import static dev.jfathom.formats.TestProfile.java;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.jfr.Stored;
import dev.jfathom.formats.jfr.Wire;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * No JDK 9 or 10 with a flight recorder can be installed, so this gives a chunk their type names.
 */
class Jdk9Test {
  private static final int SIZE_OFFSET = 8;
  private static final int METADATA_OFFSET = 24;
  private static final int PADDED_SIZE_BYTES = 4;

  @TempDir Path folder;

  @Test
  void itsSamplesAreFoundUnderTheirOldNames() throws IOException {
    byte[] file = withOldNames(Stored.bytes(new TestProfile().add(7, java("a")).build()));

    Profile profile = ProfileReader.read(Stored.file(folder, file));

    assertThat(new String(file, ISO_8859_1)).contains("com.oracle.jdk.ExecutionSample");
    assertThat(profile.info().isOurs()).isFalse();
    assertThat(profile.event().kind()).isEqualTo(Event.Kind.CPU);
    assertThat(Quality.of(profile).complete()).isEqualTo(7);
  }

  /** Rewrites the string table of the metadata, and drops what follows the metadata. */
  private static byte[] withOldNames(byte[] chunk) {
    int start = (int) ByteBuffer.wrap(chunk).getLong(METADATA_OFFSET);
    Decoder in = new Decoder(chunk, start);
    int end = start + (int) in.number();
    int fields = in.position();
    // The event's type, time, duration and id.
    for (int field = 0; field < 4; field++) {
      in.number();
    }
    int strings = in.count();
    ByteArrayOutputStream event = new ByteArrayOutputStream();
    event.write(chunk, fields, in.position() - fields);
    for (int index = 0; index < strings; index++) {
      String name =
          in.text()
              .replaceFirst("^jdk\\.types\\.", "com.oracle.jfr.types.")
              .replaceFirst("^jdk\\.(?=\\p{Upper})", "com.oracle.jdk.")
              .replaceFirst("^jfathom\\.", "other.");
      event.write(Wire.UTF8_STRING);
      event.write(name.length());
      event.writeBytes(name.getBytes(ISO_8859_1));
    }
    event.write(chunk, in.position(), end - in.position());

    int size = PADDED_SIZE_BYTES + event.size();
    ByteBuffer old = ByteBuffer.allocate(start + size).put(chunk, 0, start);
    for (int group = 0; group < PADDED_SIZE_BYTES; group++) {
      int more = group < PADDED_SIZE_BYTES - 1 ? Wire.MORE_GROUPS : 0;
      old.put((byte) (((size >> (group * Wire.GROUP_BITS)) & Wire.GROUP_MASK) | more));
    }
    old.put(event.toByteArray()).putShort(Integer.BYTES, (short) 1);
    return old.putLong(SIZE_OFFSET, old.capacity()).array();
  }
}
