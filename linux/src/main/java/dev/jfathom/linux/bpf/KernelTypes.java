package dev.jfathom.linux.bpf;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.linux.sys.Errno;
import com.carrotsearch.hppc.IntArrayList;
import java.io.IOException;
import java.io.RandomAccessFile;

/**
 * The running kernel's description of its own types (BTF), which says where its structures have
 * their fields. It has over a hundred thousand types, so they are read only as far as needed.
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

  private final RandomAccessFile file;
  private final Window types = new Window(16 << 10);
  private final Window names = new Window(4 << 10);
  private final int typesEnd;
  private final int namesStart;

  /** Where each type starts, by its id. The id 0 is void. */
  private final IntArrayList starts = IntArrayList.from(0);

  private int unread;
  private int memberType;

  KernelTypes() throws BpfException {
    try {
      file = new RandomAccessFile(PATH, "r");
    } catch (IOException e) {
      throw new BpfException(PATH + " cannot be read", Errno.ENOENT);
    }
    int headerSize = types.s32(HEADER_SIZE_AT);
    unread = headerSize + types.s32(TYPES_AT);
    typesEnd = unread + types.s32(TYPES_SIZE_AT);
    namesStart = headerSize + types.s32(NAMES_AT);
  }

  /** The offset in bytes of a field, which may be nested as in {@code thread.fsbase}. */
  int offsetOf(String struct, String path) throws BpfException {
    int type = find(STRUCT, struct);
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
    return find(FUNCTION, name);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException _) {
      // Nothing was written.
    }
  }

  private int find(int kind, String name) throws BpfException {
    for (int id = 1; id < starts.size() || readNext(); id++) {
      int start = starts.get(id);
      if (kindAt(start) == kind && isNamed(types.s32(start), name)) {
        return id;
      }
    }
    throw missing(name);
  }

  /** Also searches nameless members. Sets {@link #memberType}. */
  private int findMember(int id, String name) throws BpfException {
    int start = definitionOf(id);
    int kind = kindAt(start);
    int members = kind == STRUCT || kind == UNION ? membersAt(start) : 0;
    for (int i = 0; i < members; i++) {
      int member = start + TYPE_SIZE + i * MEMBER_SIZE;
      int nameOffset = types.s32(member);
      // The top byte can hold the width of a bit field.
      int offset = (types.s32(member + MEMBER_OFFSET_AT) & 0xffffff) / Byte.SIZE;
      memberType = types.s32(member + MEMBER_TYPE_AT);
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
    while (id >= starts.size()) {
      if (!readNext()) {
        throw missing("type " + id);
      }
    }
    int start = starts.get(id);
    int kind = kindAt(start);
    boolean isAlias = (kind >= TYPEDEF && kind <= RESTRICT) || kind == TYPE_TAG;
    return isAlias ? definitionOf(types.s32(start + TARGET_AT)) : start;
  }

  private boolean readNext() throws BpfException {
    int kind = unread < typesEnd ? kindAt(unread) : 0;
    if (kind == 0 || kind >= BYTES_ONCE.length) {
      return false;
    }
    starts.add(unread);
    unread += TYPE_SIZE + BYTES_ONCE[kind] + BYTES_PER_MEMBER[kind] * membersAt(unread);
    return true;
  }

  private int kindAt(int start) throws BpfException {
    return (types.s32(start + INFO_AT) >>> 24) & 0x7f;
  }

  private int membersAt(int start) throws BpfException {
    return types.s32(start + INFO_AT) & 0xffff;
  }

  private boolean isNamed(int nameOffset, String name) throws BpfException {
    if (nameOffset == 0) {
      return false;
    }
    int at = names.cover(namesStart + nameOffset, name.length() + 1);
    for (int i = 0; i < name.length(); i++) {
      if (names.bytes[at + i] != name.charAt(i)) {
        return false;
      }
    }
    return names.bytes[at + name.length()] == 0;
  }

  private static BpfException missing(String name) {
    return new BpfException("the kernel has no " + name, Errno.ENOENT);
  }

  /** The part of the file that was read last. */
  private final class Window {
    final byte[] bytes;
    private int start = Integer.MAX_VALUE;

    Window(int size) {
      bytes = new byte[size];
    }

    int s32(int position) throws BpfException {
      return Bytes.s32(bytes, cover(position, Integer.BYTES));
    }

    /** Reads a range unless it is there already, and returns its index in the bytes. */
    int cover(int position, int length) throws BpfException {
      if (position < start || position - start > bytes.length - length) {
        fill(position);
      }
      return position - start;
    }

    private void fill(int position) throws BpfException {
      try {
        file.seek(position);
        // The kernel gives at most a page for each read.
        for (int done = 0, count = 0; done < bytes.length && count >= 0; done += count) {
          count = file.read(bytes, done, bytes.length - done);
        }
        start = position;
      } catch (IOException e) {
        throw new BpfException(PATH + " cannot be read", Errno.ENOENT);
      }
    }
  }
}
