package dev.jfathom.hotspot.heap;

/** What the VM's flags make of references and object headers. */
public record PointerFormat(
    boolean compressedOops, boolean compressedClasses, boolean compactHeaders) {}
