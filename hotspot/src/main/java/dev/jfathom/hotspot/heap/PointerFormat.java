package dev.jfathom.hotspot.heap;

/**
 * What the VM's flags make of references and object headers.
 *
 * @param colouredLow generational ZGC keeps a reference's state in its low bits
 */
public record PointerFormat(
    boolean compressedOops,
    boolean compressedClasses,
    boolean compactHeaders,
    boolean colouredLow,
    boolean movesConcurrently) {}
