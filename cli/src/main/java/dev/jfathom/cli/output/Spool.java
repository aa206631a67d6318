package dev.jfathom.cli.output;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.carrotsearch.hppc.LongArrayList;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.BlockStore;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows of a recording in a temporary file until the outputs are written. The file is
 * unlinked as soon as it is open, so even a kill leaves nothing behind. The blocks stay in memory
 * whenever the disk is short of space, so a full disk loses none of them.
 */
final class Spool implements BlockStore {
  /** Up to this many bytes stay in memory, so that a short recording needs no file. */
  static final int BYTES_KEPT_IN_MEMORY = 256 << 10;

  /** What is left free for the outputs and the target, besides the size of the spool itself. */
  static final long SPARE_BYTES = 64 << 20;

  private final Path folder;
  private final LongSupplier freeBytes;

  /** For each block and for the end, the total size of the blocks before it. */
  private final LongArrayList starts = LongArrayList.from(0);

  /** The blocks that follow those in the file. */
  private final List<byte[]> inMemory = new ArrayList<>();

  private @Nullable FileChannel file;
  private int blocksInFile;
  private boolean isDiskGivenUp;

  Spool(Path folder) {
    this(folder, folder.toFile()::getUsableSpace);
  }

  Spool(Path folder, LongSupplier freeBytes) {
    this.folder = folder;
    this.freeBytes = freeBytes;
  }

  @Override
  public int add(byte[] block) {
    starts.ensureCapacity(starts.size() + 1);
    inMemory.add(block);
    starts.add(bytes() + block.length);
    return starts.size() - 2;
  }

  @Override
  public byte[] get(int number) {
    if (file == null || number >= blocksInFile) {
      return inMemory.get(number - blocksInFile);
    }
    ByteBuffer block = ByteBuffer.allocate((int) (starts.get(number + 1) - starts.get(number)));
    try {
      while (block.hasRemaining()) {
        if (file.read(block, starts.get(number) + block.position()) < 0) {
          throw new EOFException("it is cut short");
        }
      }
    } catch (IOException e) {
      throw new SetupException(
          "the temporary file of samples cannot be read (" + e.getMessage() + "); check the disk",
          e);
    }
    return block.array();
  }

  /**
   * Moves the blocks to the file if the disk has room, or else back into memory.
   *
   * @param reservedBytes free space that something else needs
   */
  void settle(long reservedBytes) {
    if (isDiskGivenUp || bytes() <= BYTES_KEPT_IN_MEMORY) {
      return;
    }
    long freeAfterwards = freeBytes.getAsLong() - bytesInMemory();
    if (freeAfterwards < reservedBytes + bytes() + SPARE_BYTES) {
      freeDisk();
      return;
    }
    try {
      writeBlocks();
    } catch (IOException | UnsupportedOperationException _) {
      // Writing can fail under a quota, which the free space does not show.
      isDiskGivenUp = true;
      freeDisk();
    }
  }

  /** Moves the blocks into memory and removes the file. If that fails, they stay in the file. */
  void freeDisk() {
    List<byte[]> blocks = new ArrayList<>();
    try {
      for (int number = 0; number < blocksInFile; number++) {
        blocks.add(get(number));
      }
      inMemory.addAll(0, blocks);
    } catch (OutOfMemoryError | SetupException _) {
      isDiskGivenUp = true;
      return;
    }
    blocksInFile = 0;
    removeFile();
  }

  long bytesInMemory() {
    return bytes() - starts.get(blocksInFile);
  }

  /** Forgets all blocks, and removes the file. */
  void clear() {
    inMemory.clear();
    starts.resize(1);
    blocksInFile = 0;
    removeFile();
  }

  private void removeFile() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException _) {
      // Nothing in the file is needed any more.
    }
    file = null;
  }

  private long bytes() {
    return starts.get(starts.size() - 1);
  }

  private void writeBlocks() throws IOException {
    if (file == null) {
      // Files.createTempFile would load the security providers, which take megabytes.
      String name = ".jfathom-" + ProcessHandle.current().pid() + "-" + System.nanoTime();
      file =
          FileChannel.open(
              folder.resolve(name),
              Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    long position = starts.get(blocksInFile);
    for (byte[] block : inMemory) {
      ByteBuffer bytes = ByteBuffer.wrap(block);
      while (bytes.hasRemaining()) {
        position += file.write(bytes, position);
      }
    }
    blocksInFile += inMemory.size();
    inMemory.clear();
  }
}
