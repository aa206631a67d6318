package dev.jfathom.process.find;

import java.util.Optional;

/**
 * A running process that has a runtime, as far as it can be seen. The texts come from it, and may
 * hold any character.
 *
 * @param version such as {@code 21.0.10}; empty if we may not read the process
 * @param main the main class, module, jar or source file; or else the executable
 */
public record ListedProcess(int pid, String user, Optional<String> version, String main) {}
