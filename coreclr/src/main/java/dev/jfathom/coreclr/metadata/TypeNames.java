package dev.jfathom.coreclr.metadata;

import java.util.ArrayList;
import java.util.List;

/** Spells the types of an assembly as C# does. */
public record TypeNames(Metadata metadata) {
  static final int MAX_NESTING = 16;
  private static final int MAX_GENERIC_PARAMETERS = 64;

  // The tags of a generic parameter's owner.
  private static final int OF_TYPE = 0;
  private static final int OF_METHOD = 1;

  /** As in {@code Namespace.Outer<TKey>.Inner}; empty if there is no such type. */
  public String of(int type) {
    return of(type, 0);
  }

  /** As it is stored, such as {@code List`1}. */
  String storedName(int type) {
    return metadata.string(Table.TYPE_DEF, type, Table.TYPE_NAME);
  }

  /** The type that another is nested in; 0 if there is none. */
  int enclosing(int type) {
    int row = metadata.find(Table.NESTED_CLASS, Table.NESTED_TYPE, type);
    return metadata.cell(Table.NESTED_CLASS, row, Table.ENCLOSING_TYPE);
  }

  /** They start with those of the enclosing types. */
  List<String> parametersOfType(int type) {
    return parameters(type << 1 | OF_TYPE);
  }

  List<String> parametersOfMethod(int method) {
    return parameters(method << 1 | OF_METHOD);
  }

  /** Removes the number of generic parameters from a stored name. */
  static String withoutArity(String name) {
    int mark = name.indexOf('`');
    return mark < 0 ? name : name.substring(0, mark);
  }

  static String inBrackets(List<String> names) {
    return names.isEmpty() ? "" : "<" + String.join(",", names) + ">";
  }

  private String of(int type, int nesting) {
    int outer = nesting < MAX_NESTING ? enclosing(type) : 0;
    String prefix =
        outer == 0
            ? metadata.string(Table.TYPE_DEF, type, Table.TYPE_NAMESPACE)
            : of(outer, nesting + 1);
    List<String> all = parametersOfType(type);
    int inherited = outer == 0 || all.isEmpty() ? 0 : parametersOfType(outer).size();
    return (prefix.isEmpty() ? "" : prefix + ".")
        + withoutArity(storedName(type))
        + inBrackets(all.subList(Math.min(inherited, all.size()), all.size()));
  }

  private List<String> parameters(int owner) {
    List<String> names = new ArrayList<>();
    int row = metadata.find(Table.GENERIC_PARAM, Table.GENERIC_PARAM_OWNER, owner);
    while (row != 0
        && names.size() < MAX_GENERIC_PARAMETERS
        && metadata.cell(Table.GENERIC_PARAM, row, Table.GENERIC_PARAM_OWNER) == owner) {
      names.add(metadata.string(Table.GENERIC_PARAM, row++, Table.GENERIC_PARAM_NAME));
    }
    return names;
  }
}
