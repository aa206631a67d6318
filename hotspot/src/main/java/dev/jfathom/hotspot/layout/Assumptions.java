package dev.jfathom.hotspot.layout;

import static java.util.Map.entry;

import dev.jfathom.core.SetupException;
import java.util.List;
import java.util.Map;

/**
 * The constants whose values are built into this module. No test has confirmed them for a release
 * after {@link VmLayout#NEWEST_TESTED}, so they are compared with those that such a VM exports.
 */
final class Assumptions {
  private static final List<Map.Entry<String, Integer>> VALUES =
      List.of(
          // FrameConventions
          entry("frame::interpreter_frame_sender_sp_offset", -1),
          entry("frame::interpreter_frame_last_sp_offset", -2),
          // NMethod
          entry("InvocationEntryBci", -1),
          entry("CompLevel_simple", 1),
          entry("CompLevel_full_profile", 3),
          entry("CompLevel_full_optimization", 4),
          // ScopeMonitors
          entry("Location::TYPE_MASK", 0xf),
          entry("Location::WHERE_MASK", 0x10),
          entry("Location::OFFSET_SHIFT", 5),
          entry("Location::in_register", 1),
          entry("Location::oop", 2),
          entry("VMRegImpl::stack_slot_size", 4),
          // Methods and Classes
          entry("ConstMethodFlags::_misc_has_linenumber_table", 1),
          entry("FieldInfo::FieldFlags::_ff_initialized", 0),
          entry("FieldInfo::FieldFlags::_ff_generic", 2),
          entry("FieldInfo::FieldFlags::_ff_contended", 4),
          // JavaHeap
          entry("Klass::_lh_array_tag_shift", 30),
          entry("Klass::_lh_array_tag_type_value", -1),
          entry("Klass::_lh_header_size_shift", 16),
          entry("Klass::_lh_log2_element_size_shift", 0),
          // MarkWord and Monitors
          entry("markWord::lock_mask_in_place", 3),
          entry("markWord::locked_value", 0),
          entry("markWord::unlocked_value", 1),
          entry("markWord::monitor_value", 2),
          entry("markWord::marked_value", 3),
          entry("ObjectMonitor::NO_OWNER", 0),
          entry("ObjectMonitor::ANONYMOUS_OWNER", 1),
          entry("ObjectMonitor::DEFLATER_MARKER", 2));

  private Assumptions() {}

  /**
   * A constant that is no longer exported passes, since releases drop those that no tool needs.
   *
   * @throws SetupException if one has another value
   */
  static void check(VmStructs structs) {
    VALUES.forEach(assumed -> structs.requireConstant(assumed.getKey(), assumed.getValue()));
  }
}
