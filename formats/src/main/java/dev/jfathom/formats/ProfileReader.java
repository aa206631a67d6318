package dev.jfathom.formats;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.formats.collapsed.CollapsedReader;
import dev.jfathom.formats.jfr.read.JfrReader;
import dev.jfathom.formats.text.FindingWords;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads a stored profile: JFR or collapsed stacks, gzipped or not, detected by content. */
public final class ProfileReader {
  private static final int MAX_STREAM_GIB = 4;
  private static final int BLOCK_BYTES = 1 << 16;
  private static final String GZIP_MAGIC = "1f8b";

  /** The magic numbers of unsupported compression formats, in hexadecimal. */
  private static final Map<String, String> OTHER_COMPRESSIONS =
      Map.of("504b0304", "zip", "04224d18", "lz4", "28b52ffd", "zstd", "fd377a58", "xz");

  private ProfileReader() {}

  /**
   * The whole profile. If the file is cut short or damaged, a note says so.
   *
   * @throws SetupException if it cannot be read; the message names the file
   */
  public static Profile read(Path file) {
    return read(file, Selection.ALL, _ -> {});
  }

  /**
   * A part of the profile.
   *
   * @param warnings told if the file is cut short or damaged, as the profile's notes also are
   * @throws SetupException if it cannot be read, or lacks that part; the message names the file
   */
  public static Profile read(Path file, Selection selection, Consumer<String> warnings) {
    if (Files.isDirectory(file)) {
      throw refusal(file, "that is a folder; name a file in it");
    }
    String name = String.valueOf(file.getFileName());
    try (PushbackInputStream in = peekable(Files.newInputStream(file))) {
      byte[] start = peek(in);
      if (HexFormat.of().formatHex(start).startsWith(GZIP_MAGIC)) {
        try (InputStream unpacked = new GZIPInputStream(in, BLOCK_BYTES)) {
          return readStream(peekable(new Bounded(unpacked)), name, selection, warnings);
        }
      }
      if (JfrReader.recognises(start) && Files.isRegularFile(file)) {
        try (FileChannel channel = FileChannel.open(file)) {
          return JfrReader.read(channel, name, selection, warnings);
        }
      }
      if (Files.size(file) > (long) MAX_STREAM_GIB << 30) {
        throw new SetupException(
            "it is not a JFR file, and collapsed stacks are limited to %d GiB; split or filter it"
                .formatted(MAX_STREAM_GIB));
      }
      return readStream(in, name, selection, warnings);
    } catch (EOFException | ZipException e) {
      throw refusal(
          file, "it is cut short or damaged (" + e.getMessage() + "); get a complete copy");
    } catch (OutOfMemoryError e) {
      throw refusal(file, "it does not fit in memory; pick a part with -e, --from and --to");
    } catch (NoSuchFileException e) {
      Path partial = Path.of(file + PartialFile.SUFFIX);
      throw refusal(
          file,
          Files.exists(partial)
              ? "its recording has not finished; the samples so far are in " + partial
              : "there is no such file");
    } catch (AccessDeniedException e) {
      throw refusal(file, "no permission; change its permissions or run as its owner");
    } catch (IOException | SetupException e) {
      throw refusal(file, String.valueOf(e.getMessage()));
    }
  }

  private static Profile readStream(
      PushbackInputStream in, String name, Selection selection, Consumer<String> warnings)
      throws IOException {
    byte[] start = peek(in);
    String compression = OTHER_COMPRESSIONS.get(HexFormat.of().formatHex(start));
    if (compression != null) {
      throw new SetupException("it is compressed with " + compression + "; unpack it first");
    }
    if (!JfrReader.recognises(start)) {
      return selection.apply(CollapsedReader.read(in, name));
    }
    // Chunks are not read in file order, so the stream is copied to a seekable file.
    try (FileChannel copy = temporaryFile()) {
      List<Finding> findings = new ArrayList<>();
      try {
        in.transferTo(Channels.newOutputStream(copy));
      } catch (EOFException e) {
        findings.add(Finding.of(new Detail.CompressedFileTruncated()));
      }
      findings.stream().map(FindingWords::of).forEach(warnings);
      Profile profile = JfrReader.read(copy, name, selection, warnings);
      return profile.withInfo(profile.info().withFindings(findings));
    }
  }

  /** A temporary file that is unlinked as soon as it is open, so that nothing is left behind. */
  private static FileChannel temporaryFile() {
    try {
      return FileChannel.open(
          Files.createTempFile("jfathom", ".jfr"),
          StandardOpenOption.READ,
          StandardOpenOption.WRITE,
          StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw new SetupException(
          "no temporary copy of it can be made in %s; save it as an uncompressed file first"
              .formatted(System.getProperty("java.io.tmpdir")),
          e);
    }
  }

  private static PushbackInputStream peekable(InputStream in) {
    return new PushbackInputStream(in, JfrReader.MAGIC_BYTES);
  }

  private static byte[] peek(PushbackInputStream in) throws IOException {
    byte[] start = in.readNBytes(JfrReader.MAGIC_BYTES);
    in.unread(start);
    return start;
  }

  /** Limits the decompressed size, since a small compressed file can expand to any size. */
  private static final class Bounded extends FilterInputStream {
    private long left = (long) MAX_STREAM_GIB << 30;

    Bounded(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      left -= Math.max(count, 0);
      if (left < 0) {
        throw new SetupException(
            "it unpacks to more than the limit of %d GiB; unpack it first"
                .formatted(MAX_STREAM_GIB));
      }
      return count;
    }
  }

  private static SetupException refusal(Path file, String problem) {
    return new SetupException(SafeText.of("cannot read " + file + ": " + problem));
  }
}
