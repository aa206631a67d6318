package dev.jfathom.elf.demangle;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints one parsed name, or gives up when that exceeds a limit on length, depth or work. */
final class Printer {
  private static final int MAX_LENGTH = 16_384;
  private static final int MAX_DEPTH = 256;

  /**
   * Bounds the work for one name, counted in characters. Parts that are copied or dropped count
   * too.
   */
  private static final int MAX_WORK = 1 << 20;

  private static final int WORK_PER_NODE = 16;
  private static final int NO_PACK = -1;

  /** The arguments that template parameters refer to. They were written in the outer scope. */
  private record Scope(List<Node> arguments, @Nullable Scope outer) {}

  /**
   * The C declarator around a type, gathered from the outside in. In {@code char* (*)(int)}, the
   * type {@code char} has {@code *} as its signs and {@code (*)(int)} as the rest.
   */
  private record Declarator(String signs, String rest) {
    static final Declarator NONE = new Declarator("", "");

    Declarator after(String sign) {
      return new Declarator(sign + signs, rest);
    }

    /** Signs bind less tightly than the brackets of a function or an array. */
    String grouped() {
      String gap = rest.endsWith("]") ? " " : "";
      return signs.isEmpty() ? rest : "(" + signs.stripLeading() + gap + rest + ")";
    }
  }

  private @Nullable Scope scope;
  private boolean inLambdaParameters;
  private int packIndex;

  /** The size of the pack that the innermost expansion has come across. */
  private int packSize = NO_PACK;

  private int depth;
  private int work;

  ReadableName readable(Node encoding) {
    if (encoding instanceof Node.Special special) {
      ReadableName entity = readable(special.entity());
      return new ReadableName(special.description() + entity.name(), entity.signature(), true);
    }
    return encoding instanceof Node.Function function
        ? new ReadableName(print(function.name()), signature(function), true)
        : new ReadableName(print(encoding), "", true);
  }

  private String print(Node node) {
    return print(node, Declarator.NONE);
  }

  private String print(Node node, Declarator around) {
    spend(around.signs().length() + around.rest().length());
    if (++depth > MAX_DEPTH) {
      throw new CannotDemangleException();
    }
    String text = spell(node, around);
    depth--;
    spend(text.length());
    return text;
  }

  private void spend(int length) {
    work += WORK_PER_NODE + length;
    if (length > MAX_LENGTH || work > MAX_WORK) {
      throw new CannotDemangleException();
    }
  }

  private String spell(Node node, Declarator around) {
    return switch (node) {
      case Node.Parameter parameter -> argument(parameter, around);
      case Node.Indirect indirect -> print(indirect.type(), pointing(indirect.sign(), around));
      case Node.Qualified qualified ->
          print(
              qualified.type(),
              around.signs().startsWith(qualified.qualifier())
                  ? around
                  : around.after(qualified.qualifier()));
      case Node.MemberPointer pointer ->
          print(pointer.type(), around.after(" " + print(pointer.owner()) + "::*"));
      case Node.Array array -> array(array, around);
      case Node.FunctionType type -> withResult(type, around.grouped() + parameters(type));
      case Node.Name name -> declare(name.text(), around);
      case Node.Text text -> declare(text.text(), around);
      case Node.Scoped name -> declare(print(name.scope()) + "::" + print(name.name()), around);
      case Node.Local name -> declare(owner(name.function()) + "::" + print(name.entity()), around);
      case Node.Tagged name -> declare(print(name.name()) + "[abi:" + name.abiTag() + "]", around);
      case Node.Template template -> declare(template(template), around);
      case Node.Lambda lambda -> declare(lambda(lambda), around);
      case Node.Format format -> declare(format(format), around);
      case Node.Expansion expansion -> declare(expand(expansion.pattern()), around);
      case Node.Structor structor -> structor.text();
      case Node.Conversion conversion -> "operator " + print(conversion.type());
      case Node.Special special -> special.description() + print(special.entity());
      case Node.Function function -> function(function);
      case Node.Items items -> join(printAll(items.items()));
      case Node.PackSize size -> Integer.toString(Math.max(0, sizeOfPackIn(size.pack())));
      case Node.Operand operand -> operand(operand.expression());
    };
  }

  private static String declare(String type, Declarator around) {
    return type + around.signs() + (around.rest().isEmpty() ? "" : " " + around.rest());
  }

  /** A reference to a reference is an rvalue reference only if both are. */
  private static Declarator pointing(String sign, Declarator around) {
    if (sign.equals("*") || !around.signs().startsWith("&")) {
      return around.after(sign);
    }
    return sign.equals("&") && around.signs().startsWith("&&")
        ? new Declarator(around.signs().substring(1), around.rest())
        : around;
  }

  private String array(Node.Array array, Declarator around) {
    // A const array is an array of const elements.
    String qualifier = around.signs().startsWith(" const") ? " const" : "";
    Declarator outer = new Declarator(around.signs().substring(qualifier.length()), around.rest());
    String brackets = (outer.signs().isEmpty() ? "[" : " [") + print(array.size()) + "]";
    return print(array.element(), new Declarator(qualifier, outer.grouped() + brackets));
  }

  private String parameters(Node.FunctionType type) {
    return "(" + print(type.parameters()) + ")" + type.qualifiers();
  }

  private String withResult(Node.FunctionType type, String declared) {
    Node result = type.result();
    return result == null ? declared : print(result, new Declarator("", declared));
  }

  private String signature(Node.Function function) {
    Scope outer = enter(function.name());
    String signature = parameters(function.type());
    scope = outer;
    return signature;
  }

  /** The function that encloses a local entity is printed without its return type. */
  private String owner(Node node) {
    return node instanceof Node.Function function
        ? print(function.name()) + signature(function)
        : print(node);
  }

  private String function(Node.Function function) {
    String declared = owner(function);
    Scope outer = enter(function.name());
    String text = withResult(function.type(), declared);
    scope = outer;
    return text;
  }

  /** Brings a name's template arguments into scope, and returns the scope to go back to. */
  private @Nullable Scope enter(Node name) {
    Scope outer = scope;
    Node.Template template = Node.templateOf(name);
    scope = template == null ? outer : new Scope(template.arguments(), outer);
    return outer;
  }

  private String template(Node.Template template) {
    Scope outer =
        Node.lastPart(template.name()) instanceof Node.Conversion ? enter(template) : scope;
    String name = print(template.name());
    scope = outer;
    List<String> arguments = printAll(template.arguments());
    boolean wouldShift = !arguments.isEmpty() && arguments.getLast().endsWith(">");
    return name + (name.endsWith("<") ? " <" : "<") + join(arguments) + (wouldShift ? " >" : ">");
  }

  private String lambda(Node.Lambda lambda) {
    boolean outer = inLambdaParameters;
    inLambdaParameters = true;
    String parameters = print(lambda.parameters());
    inLambdaParameters = outer;
    return "{lambda(" + parameters + ")#" + lambda.number() + "}";
  }

  private String argument(Node.Parameter parameter, Declarator around) {
    if (inLambdaParameters) {
      return declare("auto:" + (parameter.index() + 1), around);
    }
    Scope inner = scope;
    if (inner == null || parameter.index() >= inner.arguments().size()) {
      throw new CannotDemangleException();
    }
    Node argument = inner.arguments().get(parameter.index());
    if (argument instanceof Node.Items pack) {
      packSize = pack.items().size();
      if (packIndex >= packSize) {
        return "";
      }
      argument = pack.items().get(packIndex);
    }
    scope = inner.outer();
    String text = print(argument, around);
    scope = inner;
    return text;
  }

  private int sizeOfPackIn(Node pattern) {
    int outerSize = packSize;
    packSize = NO_PACK;
    print(pattern);
    int size = packSize;
    packSize = outerSize;
    return size;
  }

  private String expand(Node pattern) {
    int size = sizeOfPackIn(pattern);
    if (size == NO_PACK) {
      return operand(pattern) + "...";
    }
    int outerIndex = packIndex;
    int outerSize = packSize;
    List<String> items = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      packIndex = i;
      items.add(print(pattern));
    }
    packIndex = outerIndex;
    packSize = outerSize;
    return join(items);
  }

  private String operand(Node expression) {
    boolean plain = expression instanceof Node.Name || expression instanceof Node.Scoped;
    return plain ? print(expression) : "(" + print(expression) + ")";
  }

  private String format(Node.Format format) {
    StringBuilder text = new StringBuilder();
    int start = 0;
    for (Node part : format.parts()) {
      int hole = format.pattern().indexOf('%', start);
      text.append(format.pattern(), start, hole).append(print(part));
      start = hole + 1;
    }
    return text.append(format.pattern().substring(start)).toString();
  }

  private List<String> printAll(List<Node> nodes) {
    List<String> texts = new ArrayList<>(nodes.size());
    for (Node node : nodes) {
      texts.add(print(node));
    }
    return texts;
  }

  /** Empty packs at the end leave no comma behind. */
  private static String join(List<String> items) {
    int count = items.size();
    while (count > 0 && items.get(count - 1).isEmpty()) {
      count--;
    }
    return String.join(", ", items.subList(0, count));
  }
}
