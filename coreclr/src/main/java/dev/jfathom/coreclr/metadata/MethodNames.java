package dev.jfathom.coreclr.metadata;

import dev.jfathom.core.frame.Routine;
import java.util.stream.IntStream;

/** Names a method as its author would. The compiler's own classes are left out. */
public final class MethodNames {
  /** The method of a state machine that has the body which the user wrote. */
  private static final String BODY = "MoveNext";

  private static final int MAX_METHODS_SEARCHED = 4096;

  private MethodNames() {}

  /** Takes the rows of a method and its type. The name is empty if it cannot be read. */
  public static Routine of(Metadata metadata, int type, int method) {
    TypeNames types = new TypeNames(metadata);
    int owner = writtenType(types, type);
    String typeName = TypeNames.withoutArity(types.storedName(type));
    String name = metadata.string(Table.METHOD_DEF, method, Table.METHOD_NAME);
    if (!GeneratedNames.isStateMachine(typeName)) {
      String generics = TypeNames.inBrackets(types.parametersOfMethod(method));
      return new Routine(
          types.of(owner),
          GeneratedNames.asWritten(name) + (GeneratedNames.isGenerated(name) ? "" : generics),
          Signatures.of(types, type, method),
          "");
    }
    String written = GeneratedNames.asWritten(typeName);
    if (!name.equals(BODY)) {
      String member = name.substring(name.lastIndexOf('.') + 1);
      return new Routine(
          types.of(owner), written + "." + member, Signatures.of(types, type, method), "");
    }
    int declaring = types.enclosing(type);
    int starter = onlyMethodCalled(metadata, declaring, GeneratedNames.original(typeName));
    String declaringName = TypeNames.withoutArity(types.storedName(declaring));
    boolean hasOwnBody = starter != 0 && !GeneratedNames.isStateMachine(declaringName);
    return hasOwnBody
        ? of(metadata, declaring, starter)
        : new Routine(types.of(owner), written, "(...)", "");
  }

  /** The innermost type that the user has written, among a type and those that enclose it. */
  private static int writtenType(TypeNames types, int type) {
    int written = type;
    for (int i = 0; i < TypeNames.MAX_NESTING; i++) {
      int outer =
          GeneratedNames.isGenerated(types.storedName(written)) ? types.enclosing(written) : 0;
      if (outer == 0) {
        break;
      }
      written = outer;
    }
    return written;
  }

  /** 0 if the type has no method with the name, or several. */
  private static int onlyMethodCalled(Metadata metadata, int type, String name) {
    int first = metadata.cell(Table.TYPE_DEF, type, Table.TYPE_FIRST_METHOD);
    int end =
        type < metadata.rows(Table.TYPE_DEF)
            ? metadata.cell(Table.TYPE_DEF, type + 1, Table.TYPE_FIRST_METHOD)
            : metadata.rows(Table.METHOD_DEF) + 1;
    if (first <= 0 || (long) end - first > MAX_METHODS_SEARCHED) {
      return 0;
    }
    int[] found =
        IntStream.range(first, end)
            .filter(row -> metadata.string(Table.METHOD_DEF, row, Table.METHOD_NAME).equals(name))
            .toArray();
    return found.length == 1 ? found[0] : 0;
  }
}
