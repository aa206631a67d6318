package dev.jfathom.formats.proto;

import dev.jfathom.core.SafeText;
import java.io.IOException;
import java.util.List;

/** A key with one of the kinds of OpenTelemetry's {@code AnyValue}. */
sealed interface OtlpAttribute {
  int VALUE_TEXT = 1;
  int VALUE_NUMBER = 3;
  int VALUE_ARRAY = 5;
  int ARRAY_ELEMENT = 1;

  record Text(String key, String text) implements OtlpAttribute {}

  record Whole(String key, long number) implements OtlpAttribute {}

  record Texts(String key, List<String> texts) implements OtlpAttribute {}

  String key();

  /** False for an empty value or an id of 0. Such attributes are left out of the file. */
  default boolean isKnown() {
    return switch (this) {
      case Text one -> !one.text().isEmpty();
      case Whole whole -> whole.number() != 0;
      case Texts several -> !several.texts().isEmpty();
    };
  }

  default Message value() throws IOException {
    return switch (this) {
      case Text one -> text(one.text());
      case Whole whole -> new Message().number(VALUE_NUMBER, whole.number());
      case Texts several -> {
        Message array = new Message();
        for (String text : several.texts()) {
          array.message(ARRAY_ELEMENT, text(text));
        }
        yield new Message().message(VALUE_ARRAY, array);
      }
    };
  }

  private static Message text(String text) throws IOException {
    return new Message().string(VALUE_TEXT, SafeText.of(text));
  }
}
