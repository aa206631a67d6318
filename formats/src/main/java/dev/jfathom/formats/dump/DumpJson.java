package dev.jfathom.formats.dump;

import dev.jfathom.core.dump.Contention;
import dev.jfathom.core.dump.DumpOptions;
import dev.jfathom.core.dump.DumpedThread;
import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.dump.JavaThread.ThreadObject;
import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.dump.SameStacks;
import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadDump;
import dev.jfathom.core.dump.ThreadStack;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.walk.StopReason;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/**
 * A dump for programs, as docs/reference/formats.md describes it. Names are exact, and the text is
 * ASCII.
 */
public final class DumpJson {
  private static final int VERSION = 1;

  private final JsonGenerator json;
  private final DumpOptions options;
  private final Contention contention;

  private DumpJson(JsonGenerator json, DumpOptions options, Contention contention) {
    this.json = json;
    this.options = options;
    this.contention = contention;
  }

  public static void write(ThreadDump dump, DumpOptions options, Writer out) throws IOException {
    JsonFactory factory =
        JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();
    try (JsonGenerator json = factory.createGenerator(ObjectWriteContext.empty(), out)) {
      new DumpJson(json, options, new Contention(dump.threads())).dump(dump);
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
    out.write('\n');
    out.flush();
  }

  private void dump(ThreadDump dump) {
    json.writeStartObject();
    json.writeNumberProperty("version", VERSION);
    json.writeNumberProperty("pid", dump.pid());
    json.writeStringProperty("program", dump.program());
    json.writeStringProperty("runtime", dump.runtime());
    json.writeStringProperty("time", dump.time() == null ? null : dump.time().toString());
    array("notes", dump.notes(), json::writeString);
    object(
        "crash",
        dump.crash(),
        crash -> {
          json.writeNumberProperty("tid", crash.tid());
          json.writeStringProperty("signal", crash.description());
        });
    json.writeStringProperty("safepoint", lowerCase(dump.safepoint()));
    json.writeName("safepointBlockers");
    tids(dump.safepointBlockers());
    array("deadlocks", dump.deadlocks(), this::tids);
    List<DumpedThread> threads = options.threadsOf(dump);
    if (options.group()) {
      array("groups", SameStacks.of(threads, options), this::tids);
    }
    array("threads", threads, thread -> object(thread, this::thread));
    json.writeEndObject();
  }

  private void thread(DumpedThread thread) {
    json.writeNumberProperty("tid", thread.os().tid());
    json.writeStringProperty("name", thread.name());
    json.writeStringProperty("capture", lowerCase(thread.capture()));
    if (thread.cpuTime() != null) {
      json.writeNumberProperty("cpuNanos", thread.cpuTime().toNanos());
    }
    object("java", thread.java(), this::java);
    object("waitsFor", thread.lockWait(), wait -> lockWait(wait, contention.blockerOf(thread)));
    locks("synchronizers", contention.synchronizersOf(thread));
    locks("framelessMonitors", contention.framelessMonitorsOf(thread));
    object("stack", thread.stack() == null ? null : options.shown(thread.stack()), this::stack);
  }

  private void java(JavaThread java) {
    JavaThread.Status status = java.status();
    json.writeStringProperty("state", status == null ? null : status.state());
    json.writeStringProperty("status", status == null ? null : lowerCase(status));
    object("thread", java.object(), this::threadObject);
    object("mounted", java.mounted(), this::threadObject);
  }

  private void threadObject(ThreadObject object) {
    json.writeNumberProperty("id", object.id());
    json.writeStringProperty("name", object.name());
    json.writeBooleanProperty("daemon", object.daemon());
    json.writeNumberProperty("priority", object.priority());
  }

  private void lockWait(LockWait wait, @Nullable DumpedThread blocker) {
    json.writeStringProperty("kind", lowerCase(wait.kind()));
    object("lock", wait.lock(), this::lock);
    object(
        "owner",
        wait.owner(),
        owner -> {
          json.writeNumberProperty("tid", blocker == null ? 0 : blocker.os().tid());
          json.writeNumberProperty("id", owner.id());
          json.writeStringProperty("name", owner.name());
        });
  }

  private void stack(ThreadStack stack) {
    StopReason reason = stack.stopReason();
    json.writeStringProperty("incomplete", reason == StopReason.ROOT ? null : reason.description());
    json.writeBooleanProperty("guessed", stack.guessed());
    json.writeNumberProperty("virtualFrames", stack.virtualDepth());
    array("frames", stack.frames(), frame -> object(frame, this::frame));
  }

  private void frame(StackFrame placed) {
    Frame frame = placed.frame();
    json.writeStringProperty("kind", frame.kindName());
    if (frame.kind().hasRuntime() && !frame.runtime().equals(FrameRuntime.JAVA)) {
      json.writeStringProperty("runtime", frame.runtime().name());
    }
    json.writeStringProperty(frame.isManaged() ? "class" : "library", frame.ownerInSource());
    json.writeStringProperty("name", frame.routine().name());
    json.writeStringProperty("signature", frame.routine().signature());
    json.writeStringProperty("pc", ThreadText.address(placed.pc()));
    json.writeStringProperty("sp", ThreadText.address(placed.sp()));
    if (frame.isManaged()) {
      json.writeStringProperty("file", frame.routine().sourceFile());
      json.writeNumberProperty("line", frame.line());
      json.writeNumberProperty("bytecodeIndex", frame.bytecodeIndex());
      json.writeBooleanProperty("nativeMethod", placed.isNativeMethod());
      locks("monitors", placed.monitors());
    }
  }

  private void locks(String name, List<LockObject> locks) {
    array(name, locks, lock -> object(lock, this::lock));
  }

  private void lock(LockObject lock) {
    json.writeStringProperty(
        "address", lock.isAvailable() ? ThreadText.address(lock.address()) : null);
    json.writeStringProperty("class", lock.isAvailable() ? lock.type() : null);
  }

  private void tids(List<DumpedThread> threads) {
    json.writeStartArray();
    threads.forEach(thread -> json.writeNumber(thread.os().tid()));
    json.writeEndArray();
  }

  private <T> void array(String name, List<T> elements, Consumer<T> element) {
    json.writeArrayPropertyStart(name);
    elements.forEach(element);
    json.writeEndArray();
  }

  private <T> void object(String name, @Nullable T value, Consumer<T> properties) {
    json.writeName(name);
    if (value == null) {
      json.writeNull();
    } else {
      object(value, properties);
    }
  }

  private <T> void object(T value, Consumer<T> properties) {
    json.writeStartObject();
    properties.accept(value);
    json.writeEndObject();
  }

  private static String lowerCase(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
