/**
 * Reads the stacks of a JVM, and profiles it, from code. The JVM can be another process, a core
 * file or the caller itself, and runs HotSpot 8 to 25; only the caller needs Java 25.
 *
 * {@snippet :
 * try (Target target = Target.ofProcess(pid)) {
 *   for (TargetThread thread : target.threads()) {
 *     if (target.snapshot(thread) instanceof Snapshot snapshot) {
 *       snapshot.frames(Inlining.INCLUDE).forEach(System.out::println);
 *     }
 *   }
 * }
 * }
 *
 * <p>Start at {@link dev.jfathom.Target} for stacks, and at {@link dev.jfathom.Recording} for
 * profiles. The caller runs with {@code --enable-native-access=ALL-UNNAMED}.
 *
 * <p>This package is the only public API. Later releases may add methods and enum constants, so a
 * switch over an enum needs a default. The text of {@code toString()} and of messages may change.
 * No argument may be null, and no method returns null. Names come from the target, and may hold any
 * character; only {@code toString()} escapes those that could control a terminal.
 */
@NullMarked
package dev.jfathom;

import org.jspecify.annotations.NullMarked;
