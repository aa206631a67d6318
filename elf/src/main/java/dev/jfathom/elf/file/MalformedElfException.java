package dev.jfathom.elf.file;

/** A part of an ELF file is missing, contradicts itself or exceeds a limit. */
public final class MalformedElfException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MalformedElfException(String message) {
    super(message);
  }
}
