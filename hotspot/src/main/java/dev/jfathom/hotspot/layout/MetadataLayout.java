package dev.jfathom.hotspot.layout;

import org.jspecify.annotations.Nullable;

/** Methods, constant pools, classes and symbols (the headers in oops/). */
public final class MetadataLayout {
  /**
   * From this release on, compressed ints avoid the byte 0. No exported name reveals the change.
   */
  private static final int FIRST_WITHOUT_ZERO_BYTES = 20;

  public final Field constMethod;
  public final Field accessFlags;
  public final Field constants;
  public final Field constMethodFlags;
  public final Field constMethodWords;
  public final Field codeSize;
  public final Field maxLocals;
  public final Field nameIndex;
  public final Field signatureIndex;

  /**
   * The size of a ConstMethod, which the bytecodes follow. Likewise the slots follow the
   * ConstantPool.
   */
  public final int constMethodSize;

  public final int poolSize;
  public final Field poolHolder;
  public final Field poolLength;
  public final Field poolTags;
  public final CallCacheLayout callCache;
  public final Field className;
  public final Field superclass;
  public final Field classConstants;
  public final Field sourceFileIndex;

  /** Whether {@link #sourceFileIndex} is in the constant pool rather than in the class. */
  public final boolean sourceFileInPool;

  public final Field symbolLength;
  public final int symbolBody;
  public final Field fieldTable;

  /**
   * A class's number of Java fields; null where the field table is a stream of compressed ints that
   * starts with its counts.
   */
  public final @Nullable Field javaFieldCount;

  public final int byteArrayData;
  public final int shortArrayData;

  /** How many low byte values compressed ints leave unused. */
  public final int excludedBytes;

  MetadataLayout(VmStructs structs, int javaVersion) {
    constMethod = structs.field("Method::_constMethod");
    accessFlags = new Field(structs.offset("Method::_access_flags"), Short.BYTES);
    constants = structs.field("ConstMethod::_constants");
    constMethodFlags = structs.field("ConstMethod::_flags._flags", "ConstMethod::_flags");
    constMethodWords = structs.field("ConstMethod::_constMethod_size");
    codeSize = structs.field("ConstMethod::_code_size");
    maxLocals = structs.field("ConstMethod::_max_locals");
    nameIndex = structs.field("ConstMethod::_name_index");
    signatureIndex = structs.field("ConstMethod::_signature_index");
    constMethodSize = structs.size("ConstMethod");
    poolSize = structs.size("ConstantPool");
    poolHolder = structs.field("ConstantPool::_pool_holder");
    callCache = new CallCacheLayout(structs);
    poolLength = structs.field("ConstantPool::_length");
    poolTags = structs.field("ConstantPool::_tags");
    className = structs.field("Klass::_name");
    superclass = structs.field("Klass::_super");
    classConstants = structs.field("InstanceKlass::_constants");
    String sourceInPool = "ConstantPool::_source_file_name_index";
    sourceFileInPool = structs.has(sourceInPool);
    sourceFileIndex = structs.field(sourceInPool, "InstanceKlass::_source_file_name_index");
    symbolLength = structs.field("Symbol::_length");
    symbolBody = structs.offset("Symbol::_body");
    fieldTable = structs.field("InstanceKlass::_fieldinfo_stream", "InstanceKlass::_fields");
    javaFieldCount = structs.fieldIfPresent("InstanceKlass::_java_fields_count");
    byteArrayData = structs.offset("Array<u1>::_data");
    shortArrayData = structs.offset("Array<u2>::_data");
    excludedBytes = javaVersion >= FIRST_WITHOUT_ZERO_BYTES ? 1 : 0;
  }
}
