package dev.jfathom.process.inspect;

import dev.jfathom.core.dump.Capture;
import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.walk.StackSnapshot;
import org.jspecify.annotations.Nullable;

/**
 * A thread at one moment.
 *
 * @param snapshot not shared; empty unless the capture succeeded
 * @param java null if the runtime does not know the thread
 */
public record ThreadCopy(Capture capture, StackSnapshot snapshot, @Nullable JavaThread java) {}
