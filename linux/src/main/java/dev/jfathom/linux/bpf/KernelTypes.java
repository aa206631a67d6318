package dev.jfathom.linux.bpf;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.linux.sys.Errno;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The running kernel's description of its own types (BTF), which says where its structures have
 * their fields. It takes several megabytes until it is closed.
 */
final class KernelTypes implements AutoCloseable {
  private static final String PATH = "/sys/kernel/btf/vmlinux";

  // struct btf_header
  private static final int HEADER_SIZE_AT = 4;
  private static final int TYPES_AT = 8;
  private static final int TYPES_SIZE_AT = 12;
  private static final int NAMES_AT = 16;

  // struct btf_type: name, info, and a size or another type. A struct's members follow it.
  private static final int TYPE_SIZE = 12;
  private static final int INFO_AT = 4;
  private static final int TARGET_AT = 8;

  // struct btf_member: name, type, offset in bits.
  private static final int MEMBER_SIZE = 12;
  private static final int MEMBER_TYPE_AT = 4;
  private static final int MEMBER_OFFSET_AT = 8;

  private static final int STRUCT = 4;
  private static final int UNION = 5;
  private static final int TYPEDEF = 8;
  private static final int RESTRICT = 11;
  private static final int FUNCTION = 12;
  private static final int TYPE_TAG = 18;

  /** For each kind, the bytes that follow a type: once, and for each of its members. */
  private static final int[] BYTES_ONCE = {
    0, 4, 0, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 4, 0, 0
  };

  private static final int[] BYTES_PER_MEMBER = {
    0, 0, 0, 0, 12, 12, 8, 0, 0, 0, 0, 0, 0, 8, 0, 12, 0, 0, 0, 12
  };

  private static final int ABSENT = -1;

  private final Arena arena = Arena.ofConfined();
  private final ByteBuffer file;
  private final int namesStart;

  /** Where each type starts, by its id. The id 0 is void. */
  private final IntArrayList starts = IntArrayList.from(0);

  private final IntArrayList structs = new IntArrayList();
  private final IntArrayList functions = new IntArrayList();
  private final Map<String, Integer> foundStructs = new HashMap<>();
  private int memberType;

  KernelTypes() throws BpfException {
    try (FileChannel channel = FileChannel.open(Path.of(PATH))) {
      file = arena.allocate(channel.size()).asByteBuffer().order(ByteOrder.nativeOrder());
      while (file.hasRemaining() && channel.read(file) >= 0) {
        // The kernel gives at most a page for each read.
      }
    } catch (IOException e) {
      arena.close();
      throw new BpfException(PATH + " cannot be read", Errno.ENOENT);
    }
    int headerSize = file.getInt(HEADER_SIZE_AT);
    namesStart = headerSize + file.getInt(NAMES_AT);
    int first = headerSize + file.getInt(TYPES_AT);
    index(first, first + file.getInt(TYPES_SIZE_AT));
  }

  /** The offset in bytes of a field, which may be nested as in {@code thread.fsbase}. */
  int offsetOf(String struct, String path) throws BpfException {
    Integer known = foundStructs.get(struct);
    int type = known == null ? find(structs, struct) : known;
    foundStructs.put(struct, type);
    int offset = 0;
    for (String name : path.split("\\.", -1)) {
      int within = findMember(type, name);
      if (within == ABSENT) {
        throw missing(struct + "." + path);
      }
      offset += within;
      type = memberType;
    }
    return offset;
  }

  /** The id of a function's type. */
  int function(String name) throws BpfException {
    return find(functions, name);
  }

  @Override
  public void close() {
    arena.close();
  }

  /**
   * Notes where each type starts. It stops at a kind of type that is newer than we know, since its
   * size is unknown.
   */
  private void index(int first, int end) {
    for (int start = first; start < end; ) {
      int info = file.getInt(start + INFO_AT);
      int kind = kindOf(info);
      if (kind >= BYTES_ONCE.length) {
        return;
      }
      if (kind == STRUCT || kind == FUNCTION) {
        (kind == STRUCT ? structs : functions).add(starts.size());
      }
      starts.add(start);
      start += TYPE_SIZE + BYTES_ONCE[kind] + BYTES_PER_MEMBER[kind] * membersOf(info);
    }
  }

  private int find(IntArrayList ids, String name) throws BpfException {
    for (int i = 0; i < ids.size(); i++) {
      if (isNamed(file.getInt(starts.get(ids.get(i))), name)) {
        return ids.get(i);
      }
    }
    throw missing(name);
  }

  /** Finds a member by name, also inside nameless members, and sets {@link #memberType}. */
  private int findMember(int id, String name) throws BpfException {
    int start = definitionOf(id);
    int info = file.getInt(start + INFO_AT);
    int members = kindOf(info) == STRUCT || kindOf(info) == UNION ? membersOf(info) : 0;
    for (int i = 0; i < members; i++) {
      int member = start + TYPE_SIZE + i * MEMBER_SIZE;
      int nameOffset = file.getInt(member);
      // The top byte can hold the width of a bit field.
      int offset = (file.getInt(member + MEMBER_OFFSET_AT) & 0xffffff) / Byte.SIZE;
      memberType = file.getInt(member + MEMBER_TYPE_AT);
      int within =
          nameOffset == 0 ? findMember(memberType, name) : isNamed(nameOffset, name) ? 0 : ABSENT;
      if (within != ABSENT) {
        return offset + within;
      }
    }
    return ABSENT;
  }

  /** Where a type starts, once typedefs and qualifiers have been followed. */
  private int definitionOf(int id) throws BpfException {
    if (id >= starts.size()) {
      throw missing("type " + id);
    }
    int start = starts.get(id);
    int kind = kindOf(file.getInt(start + INFO_AT));
    boolean isAlias = (kind >= TYPEDEF && kind <= RESTRICT) || kind == TYPE_TAG;
    return isAlias ? definitionOf(file.getInt(start + TARGET_AT)) : start;
  }

  private static int kindOf(int info) {
    return (info >>> 24) & 0x7f;
  }

  private static int membersOf(int info) {
    return info & 0xffff;
  }

  private boolean isNamed(int nameOffset, String name) {
    int at = namesStart + nameOffset;
    for (int i = 0; i < name.length(); i++) {
      if (file.get(at + i) != name.charAt(i)) {
        return false;
      }
    }
    return file.get(at + name.length()) == 0;
  }

  private static BpfException missing(String name) {
    return new BpfException("the kernel has no " + name, Errno.ENOENT);
  }
}
