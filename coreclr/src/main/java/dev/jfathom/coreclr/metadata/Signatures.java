package dev.jfathom.coreclr.metadata;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Spells the parameters of one method as C# does, with no namespaces: {@code (int, List<T>)}. */
final class Signatures {
  /** The types that are one byte, by their numbers. */
  private static final List<String> KEYWORDS =
      List.of(
          "?", "void", "bool", "char", "sbyte", "byte", "short", "ushort", "int", "uint", "long",
          "ulong", "float", "double", "string");

  private static final int POINTER = 0x0f;
  private static final int REFERENCE = 0x10;
  private static final int VALUE_TYPE = 0x11;
  private static final int CLASS = 0x12;
  private static final int TYPE_PARAMETER = 0x13;
  private static final int ARRAY = 0x14;
  private static final int INSTANTIATION = 0x15;
  private static final int TYPED_REFERENCE = 0x16;
  private static final int NATIVE_INT = 0x18;
  private static final int NATIVE_UINT = 0x19;
  private static final int FUNCTION_POINTER = 0x1b;
  private static final int OBJECT = 0x1c;
  private static final int VECTOR = 0x1d;
  private static final int METHOD_PARAMETER = 0x1e;
  private static final int REQUIRED_MODIFIER = 0x1f;
  private static final int OPTIONAL_MODIFIER = 0x20;

  /** In a signature's first byte: the number of generic parameters follows. */
  private static final int IS_GENERIC = 0x10;

  private static final int MAX_RANK = 32;

  /** The most types that are spelled in one signature. It also bounds the recursion. */
  private static final int MAX_TYPES = 256;

  private final Metadata metadata;
  private final Blob blob;
  private final List<String> ofType;
  private final List<String> ofMethod;
  private int typesLeft = MAX_TYPES;

  private Signatures(TypeNames types, int type, int method) {
    metadata = types.metadata();
    blob = metadata.blob(metadata.cell(Table.METHOD_DEF, method, Table.METHOD_SIGNATURE));
    ofType = types.parametersOfType(type);
    ofMethod = types.parametersOfMethod(method);
  }

  static String of(TypeNames types, int type, int method) {
    List<String> all = new Signatures(types, type, method).parametersAndResult();
    return "(" + String.join(", ", all.subList(0, Math.max(0, all.size() - 1))) + ")";
  }

  /** The result is stored first, and C# writes it last. */
  private List<String> parametersAndResult() {
    if ((blob.u8() & IS_GENERIC) != 0) {
      blob.unsigned();
    }
    List<String> all = types(blob.unsigned() + 1);
    Collections.rotate(all, -1);
    return all;
  }

  private List<String> types(int count) {
    List<String> types = new ArrayList<>();
    while (types.size() < count && typesLeft > 0 && blob.hasMore()) {
      types.add(type());
    }
    return types;
  }

  private String type() {
    int element = typesLeft-- > 0 ? blob.u8() : 0;
    return switch (element) {
      case POINTER -> type() + "*";
      case REFERENCE -> "ref " + type();
      case VALUE_TYPE, CLASS -> named(blob.unsigned());
      case TYPE_PARAMETER -> parameter(ofType);
      case METHOD_PARAMETER -> parameter(ofMethod);
      case ARRAY -> type() + shape();
      case VECTOR -> type() + "[]";
      case INSTANTIATION -> type() + TypeNames.inBrackets(types(blob.unsigned()));
      case TYPED_REFERENCE -> "TypedReference";
      case NATIVE_INT -> "nint";
      case NATIVE_UINT -> "nuint";
      case OBJECT -> "object";
      case FUNCTION_POINTER -> "delegate*" + TypeNames.inBrackets(parametersAndResult());
      case REQUIRED_MODIFIER, OPTIONAL_MODIFIER -> {
        blob.unsigned();
        yield type();
      }
      default -> KEYWORDS.get(element < KEYWORDS.size() ? element : 0);
    };
  }

  /** The low two bits tell a definition from a reference. */
  private String named(int tagged) {
    Table table = (tagged & 3) == 0 ? Table.TYPE_DEF : Table.TYPE_REF;
    return TypeNames.withoutArity(metadata.string(table, tagged >> 2, Table.TYPE_NAME));
  }

  private String parameter(List<String> names) {
    int index = blob.unsigned();
    return index < names.size() ? names.get(index) : KEYWORDS.getFirst();
  }

  /** The rank is followed by a list of sizes and a list of lower bounds, which C# does not show. */
  private String shape() {
    int rank = Math.clamp(blob.unsigned(), 1, MAX_RANK);
    for (int list = 0; list < 2; list++) {
      for (int left = Math.min(blob.unsigned(), MAX_RANK); left > 0; left--) {
        blob.unsigned();
      }
    }
    return "[" + ",".repeat(rank - 1) + "]";
  }
}
