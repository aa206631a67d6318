package dev.jfathom.core.frame;

/**
 * The executable segment of a binary that holds a function. The addresses are link-time addresses,
 * so they are the same in every process. All three numbers are 0 if the function is not known.
 *
 * @param buildId the GNU build id in hexadecimal; empty if the binary has none
 * @param end the first address past the segment
 * @param fileOffset where {@code start} is in the file
 */
public record CodeSegment(String buildId, long start, long end, long fileOffset) {}
