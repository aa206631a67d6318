package dev.jfathom.coreclr.metadata;

/**
 * The tables of metadata, in the order of their numbers. A column is a number of bytes, the name of
 * a heap, or the tables that it can refer to, in the order of their tags.
 */
enum Table {
  MODULE("2 string guid guid guid"),
  TYPE_REF("MODULE|MODULE_REF|ASSEMBLY_REF|TYPE_REF string string"),
  TYPE_DEF("4 string string TYPE_DEF|TYPE_REF|TYPE_SPEC FIELD METHOD_DEF"),
  FIELD_PTR("FIELD"),
  FIELD("2 string blob"),
  METHOD_PTR("METHOD_DEF"),
  METHOD_DEF("4 2 2 string blob PARAM"),
  PARAM_PTR("PARAM"),
  PARAM("2 2 string"),
  INTERFACE_IMPL("TYPE_DEF TYPE_DEF|TYPE_REF|TYPE_SPEC"),
  MEMBER_REF("TYPE_DEF|TYPE_REF|MODULE_REF|METHOD_DEF|TYPE_SPEC string blob"),
  CONSTANT("2 FIELD|PARAM|PROPERTY blob"),
  /** Three of the five tags of its second column are unused. */
  CUSTOM_ATTRIBUTE(
      "METHOD_DEF|FIELD|TYPE_REF|TYPE_DEF|PARAM|INTERFACE_IMPL|MEMBER_REF|MODULE|DECL_SECURITY"
          + "|PROPERTY|EVENT|STAND_ALONE_SIG|MODULE_REF|TYPE_SPEC|ASSEMBLY|ASSEMBLY_REF|FILE"
          + "|EXPORTED_TYPE|MANIFEST_RESOURCE|GENERIC_PARAM|GENERIC_PARAM_CONSTRAINT|METHOD_SPEC"
          + " MODULE|MODULE|METHOD_DEF|MEMBER_REF|MODULE blob"),
  FIELD_MARSHAL("FIELD|PARAM blob"),
  DECL_SECURITY("2 TYPE_DEF|METHOD_DEF|ASSEMBLY blob"),
  CLASS_LAYOUT("2 4 TYPE_DEF"),
  FIELD_LAYOUT("4 FIELD"),
  STAND_ALONE_SIG("blob"),
  EVENT_MAP("TYPE_DEF EVENT"),
  EVENT_PTR("EVENT"),
  EVENT("2 string TYPE_DEF|TYPE_REF|TYPE_SPEC"),
  PROPERTY_MAP("TYPE_DEF PROPERTY"),
  PROPERTY_PTR("PROPERTY"),
  PROPERTY("2 string blob"),
  METHOD_SEMANTICS("2 METHOD_DEF EVENT|PROPERTY"),
  METHOD_IMPL("TYPE_DEF METHOD_DEF|MEMBER_REF METHOD_DEF|MEMBER_REF"),
  MODULE_REF("string"),
  TYPE_SPEC("blob"),
  IMPL_MAP("2 FIELD|METHOD_DEF string MODULE_REF"),
  FIELD_RVA("4 FIELD"),
  ENC_LOG("4 4"),
  ENC_MAP("4"),
  ASSEMBLY("4 2 2 2 2 4 blob string string"),
  ASSEMBLY_PROCESSOR("4"),
  ASSEMBLY_OS("4 4 4"),
  ASSEMBLY_REF("2 2 2 2 4 blob string string blob"),
  ASSEMBLY_REF_PROCESSOR("4 ASSEMBLY_REF"),
  ASSEMBLY_REF_OS("4 4 4 ASSEMBLY_REF"),
  FILE("4 string blob"),
  EXPORTED_TYPE("4 4 string string FILE|ASSEMBLY_REF|EXPORTED_TYPE"),
  MANIFEST_RESOURCE("4 4 string FILE|ASSEMBLY_REF|EXPORTED_TYPE"),
  NESTED_CLASS("TYPE_DEF TYPE_DEF"),
  GENERIC_PARAM("2 2 TYPE_DEF|METHOD_DEF string"),
  METHOD_SPEC("METHOD_DEF|MEMBER_REF blob"),
  GENERIC_PARAM_CONSTRAINT("GENERIC_PARAM TYPE_DEF|TYPE_REF|TYPE_SPEC"),
  UNUSED_2D("4"),
  UNUSED_2E("4"),
  UNUSED_2F("4"),
  DOCUMENT("blob guid blob guid"),
  METHOD_DEBUG_INFORMATION("DOCUMENT blob");

  // The columns that are read.
  static final int TYPE_NAME = 1;
  static final int TYPE_NAMESPACE = 2;
  static final int TYPE_FIRST_METHOD = 5;
  static final int FIELD_NAME = 1;
  static final int METHOD_NAME = 3;
  static final int METHOD_SIGNATURE = 4;
  static final int NESTED_TYPE = 0;
  static final int ENCLOSING_TYPE = 1;
  static final int GENERIC_PARAM_OWNER = 2;
  static final int GENERIC_PARAM_NAME = 3;
  static final int DOCUMENT_NAME = 0;
  static final int METHOD_DOCUMENT = 0;
  static final int METHOD_SEQUENCE_POINTS = 1;

  final String columns;

  Table(String columns) {
    this.columns = columns;
  }
}
