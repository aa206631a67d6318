package dev.jfathom.process.replay;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.jfathom.core.SetupException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** A file of fixtures: a line that gives the version, then {@link FixtureCodec}'s bytes in XZ. */
public final class FixtureFile {
  private static final String MAGIC = "jfathom fixture ";
  private static final byte[] HEADER = (MAGIC + "3\n").getBytes(US_ASCII);
  private static final int MAX_UNPACKED_MIB = 32;
  private static final int MAX_UNPACKED = MAX_UNPACKED_MIB << 20;
  private static final int DICTIONARY_SIZE = 1 << 20;
  private static final int MAX_DECODER_KIB = 16 << 10;

  private FixtureFile() {}

  /**
   * Makes a new file that only its owner can read.
   *
   * @throws SetupException if it exists or cannot be written, or the fixtures exceed a limit
   */
  public static void write(Path path, List<Fixture> fixtures) {
    try {
      ByteArrayOutputStream unpacked = new ByteArrayOutputStream();
      FixtureCodec.write(fixtures, new DataOutputStream(unpacked));
      requireWithinLimit(unpacked.size());
      LZMA2Options options = new LZMA2Options();
      options.setDictSize(DICTIONARY_SIZE);
      var ownerOnly =
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
      try (OutputStream file =
          Channels.newOutputStream(
              Files.newByteChannel(path, Set.of(CREATE_NEW, WRITE), ownerOnly))) {
        file.write(HEADER);
        XZOutputStream packed = new XZOutputStream(file, options);
        unpacked.writeTo(packed);
        packed.finish();
      }
    } catch (IOException e) {
      throw new SetupException("cannot write %s: %s".formatted(path, e.getMessage()), e);
    }
  }

  /**
   * The fixtures in a file, which is untrusted.
   *
   * @throws SetupException if it is missing, damaged or of another version
   */
  public static List<Fixture> read(Path path) {
    if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
      throw new SetupException(path + " is not a readable file: give a recorded fixture");
    }
    try (InputStream file = new BufferedInputStream(Files.newInputStream(path))) {
      checkHeader(path, file.readNBytes(HEADER.length));
      byte[] unpacked = new XZInputStream(file, MAX_DECODER_KIB).readNBytes(MAX_UNPACKED + 1);
      requireWithinLimit(unpacked.length);
      return FixtureCodec.read(new DataInputStream(new ByteArrayInputStream(unpacked)));
    } catch (IOException e) {
      String cause = e instanceof EOFException ? "it ends too soon" : e.getMessage();
      throw new SetupException(
          "%s is damaged (%s): copy or record it again".formatted(path, cause), e);
    }
  }

  private static void checkHeader(Path path, byte[] header) {
    if (!new String(header, US_ASCII).startsWith(MAGIC)) {
      throw new SetupException(path + " is not a fixture: make one with jfathom fixture record");
    }
    if (!Arrays.equals(header, HEADER)) {
      throw new SetupException(
          path + " is in another version of the format: replay it with the jfathom that made it");
    }
  }

  private static void requireWithinLimit(int unpackedSize) throws IOException {
    if (unpackedSize > MAX_UNPACKED) {
      throw new IOException("more than " + MAX_UNPACKED_MIB + " MiB unpacked");
    }
  }
}
