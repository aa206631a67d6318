package dev.jfathom.formats.proto;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** The fields of one protocol buffer message, in the order in which they are added. */
final class Message {
  /** The size of the buffer. It is small, since most messages are a few numbers. */
  private static final int BUFFER_BYTES = 32;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final CodedOutputStream out = CodedOutputStream.newInstance(bytes, BUFFER_BYTES);

  /** An integer of any width, an index or an id. Zero is the default, and takes no room. */
  Message number(int field, long value) throws IOException {
    if (value != 0) {
      out.writeInt64(field, value);
    }
    return this;
  }

  Message flag(int field) throws IOException {
    out.writeBool(field, true);
    return this;
  }

  Message fixed(int field, long value) throws IOException {
    out.writeFixed64(field, value);
    return this;
  }

  Message string(int field, String value) throws IOException {
    out.writeString(field, value);
    return this;
  }

  Message bytes(int field, byte[] value) throws IOException {
    out.writeByteArray(field, value);
    return this;
  }

  Message message(int field, Message value) throws IOException {
    value.out.flush();
    startDelimited(field, value.bytes.size());
    out.flush();
    value.bytes.writeTo(bytes);
    return this;
  }

  /** A packed list. */
  Message numbers(int field, long... values) throws IOException {
    int size = 0;
    for (long value : values) {
      size += CodedOutputStream.computeInt64SizeNoTag(value);
    }
    startDelimited(field, size);
    for (long value : values) {
      out.writeInt64NoTag(value);
    }
    return this;
  }

  /**
   * Writes out and clears the fields added so far. A top-level message can be streamed this way.
   */
  void drainTo(OutputStream target) throws IOException {
    out.flush();
    bytes.writeTo(target);
    bytes.reset();
  }

  byte[] toBytes() throws IOException {
    out.flush();
    return bytes.toByteArray();
  }

  /** The size of a field whose content has this size, with its tag and its length. */
  static long delimitedSize(int field, long size) {
    return CodedOutputStream.computeTagSize(field)
        + CodedOutputStream.computeUInt64SizeNoTag(size)
        + size;
  }

  /** Starts a field whose content the caller writes next. */
  static void startDelimited(CodedOutputStream to, int field, long size) throws IOException {
    to.writeTag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    to.writeUInt64NoTag(size);
  }

  private void startDelimited(int field, int size) throws IOException {
    startDelimited(out, field, size);
  }
}
