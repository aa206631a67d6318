package dev.jfathom.formats.proto;

import dev.jfathom.core.frame.CodeSegment;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.stream.Stream;

/** The tables that all the profiles of one OTLP message share. Each starts with a zero value. */
final class OtlpDictionary {
  private static final int MAPPINGS = 1;
  private static final int LOCATIONS = 2;
  private static final int FUNCTIONS = 3;
  private static final int LINKS = 4;
  private static final int STRINGS = 5;
  private static final int ATTRIBUTES = 6;
  private static final int STACKS = 7;
  private static final int MAPPING_START = 1;
  private static final int MAPPING_LIMIT = 2;
  private static final int MAPPING_OFFSET = 3;
  private static final int MAPPING_FILE = 4;
  private static final int MAPPING_ATTRIBUTES = 5;
  private static final int LOCATION_MAPPING = 1;
  private static final int LOCATION_ADDRESS = 2;
  private static final int LOCATION_LINE = 3;
  private static final int LOCATION_ATTRIBUTES = 4;
  private static final int FUNCTION_NAME = 1;
  private static final int FUNCTION_SYSTEM_NAME = 2;
  private static final int FUNCTION_FILE = 3;
  private static final int LINK_TRACE = 1;
  private static final int LINK_SPAN = 2;
  private static final int ATTRIBUTE_KEY = 1;
  private static final int ATTRIBUTE_VALUE = 2;
  private static final int STACK_LOCATIONS = 1;

  private static final int TRACE_ID_BYTES = 16;
  private static final int SPAN_ID_BYTES = 8;

  final Symbols symbols;

  private final Table<OtlpAttribute> attributes = new Table<>();

  /** Stacks are wrapped in buffers because those compare by content, and arrays do not. */
  private final Table<LongBuffer> stacks = new Table<>();

  OtlpDictionary(ViewOptions options) {
    symbols = new Symbols(options);
  }

  int stack(long[] locations) {
    return stacks.number(LongBuffer.wrap(locations));
  }

  /** The table indexes of the attributes, leaving out those with no known value. */
  long[] attributes(OtlpAttribute... all) {
    return Stream.of(all).filter(OtlpAttribute::isKnown).mapToLong(attributes::number).toArray();
  }

  /** Call it last. Mappings and locations add attributes, and attributes add strings. */
  Message encode() throws IOException {
    Message tables = new Message();
    for (int table : new int[] {MAPPINGS, LOCATIONS, FUNCTIONS, STRINGS, ATTRIBUTES, STACKS}) {
      tables.message(table, new Message());
    }
    tables.message(
        LINKS,
        new Message()
            .bytes(LINK_TRACE, new byte[TRACE_ID_BYTES])
            .bytes(LINK_SPAN, new byte[SPAN_ID_BYTES]));
    for (Symbols.Mapping mapping : symbols.mappings.values()) {
      tables.message(MAPPINGS, mapping(mapping));
    }
    for (Symbols.Location location : symbols.locations.values()) {
      tables.message(LOCATIONS, location(location));
    }
    for (Symbols.Function function : symbols.functions.values()) {
      tables.message(
          FUNCTIONS,
          new Message()
              .number(FUNCTION_NAME, function.name())
              .number(FUNCTION_SYSTEM_NAME, function.systemName())
              .number(FUNCTION_FILE, function.file()));
    }
    for (LongBuffer stack : stacks.values()) {
      tables.message(STACKS, new Message().numbers(STACK_LOCATIONS, stack.array()));
    }
    for (OtlpAttribute attribute : attributes.values()) {
      tables.message(
          ATTRIBUTES,
          new Message()
              .number(ATTRIBUTE_KEY, symbols.string(attribute.key()))
              .message(ATTRIBUTE_VALUE, attribute.value()));
    }
    for (String string : symbols.strings.values()) {
      tables.string(STRINGS, string);
    }
    return tables;
  }

  private Message mapping(Symbols.Mapping mapping) throws IOException {
    CodeSegment segment = mapping.segment();
    return new Message()
        .number(MAPPING_START, segment.start())
        .number(MAPPING_LIMIT, segment.end())
        .number(MAPPING_OFFSET, segment.fileOffset())
        .number(MAPPING_FILE, mapping.file())
        .numbers(
            MAPPING_ATTRIBUTES,
            attributes(
                new OtlpAttribute.Text("process.executable.build_id.gnu", segment.buildId())));
  }

  private Message location(Symbols.Location location) throws IOException {
    Message message =
        new Message()
            .number(LOCATION_MAPPING, location.mapping())
            .number(LOCATION_ADDRESS, location.address());
    for (Symbols.Line line : location.lines()) {
      message.message(LOCATION_LINE, line.encode());
    }
    return message.numbers(
        LOCATION_ATTRIBUTES,
        attributes(
            new OtlpAttribute.Text("profile.frame.type", location.frameType()),
            new OtlpAttribute.Text("jfathom.frame.kind", location.kind())));
  }
}
