package dev.jfathom.it.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.dump.DumpOptions;
import dev.jfathom.formats.dump.DumpText;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.process.dump.Dumper;
import dev.jfathom.process.inspect.LiveProcess;
import dev.jfathom.process.inspect.ThreadSource;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A dump in jstack's layout, whoever printed it. */
record Printed(String text) {
  private static final Pattern THREAD =
      Pattern.compile("^\"(.*)\" .*tid=0x.*\n((?:(?!\"|Found ).*\n)*)", Pattern.MULTILINE);

  /** By default, jstack gives up on a JVM that a busy host keeps waiting for five seconds. */
  private static final List<String> JSTACK_FLAGS =
      List.of("-J-XX:TieredStopAtLevel=1", "-J-Dsun.tools.attach.attachTimeout=60000");

  /** Taken within this JVM, which is much faster than the command. */
  static Printed of(Running target) {
    return of(new LiveProcess(target.pid()));
  }

  /** Closes the source. */
  static Printed of(ThreadSource source) {
    StringWriter out = new StringWriter();
    try (source) {
      DumpText.write(Dumper.dump(source), new DumpOptions(false, false, false), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Printed(out.toString());
  }

  static Printed byJstack(Jdk jdk, Running target) {
    return new Printed(
        Command.of(jdk.home().resolve("bin/jstack"), JSTACK_FLAGS, target.pid())
            .run()
            .succeeded()
            .stdout());
  }

  /** Each thread's header and the lines below it, in order. */
  Map<String, String> threads() {
    Map<String, String> threads = new LinkedHashMap<>();
    for (Matcher thread = THREAD.matcher(text); thread.find(); ) {
      threads.put(thread.group(1), thread.group());
    }
    return threads;
  }

  String thread(String name) {
    assertThat(threads()).as(text).containsKey(name);
    return threads().get(name);
  }

  /** The state and the Java frames, without modules and what makes a hidden class's name unique. */
  List<String> javaLines(String name) {
    return thread(name)
        .lines()
        .map(String::strip)
        .filter(line -> line.startsWith("at ") || line.startsWith("java.lang.Thread.State"))
        .map(line -> line.replaceFirst("\\([\\w.]+@[^/]+/", "("))
        .map(
            line -> line.replaceFirst("(\\$\\$Lambda|\\$[A-Z]+)(\\$\\d+)?/(0x)?\\p{XDigit}+", "$1"))
        .toList();
  }

  /** The lines about locks, without addresses and ids, each after the method that it is under. */
  List<String> lockLines(String name) {
    List<String> found = new ArrayList<>();
    String method = "";
    for (String line : thread(name).lines().map(String::strip).toList()) {
      if (line.startsWith("at ")) {
        method = line.replaceFirst("at .*\\.([^.(]+?)0?\\(.*", "$1");
      } else if (line.startsWith("Locked ")) {
        method = line.substring(0, line.length() - 1);
      } else if (line.startsWith("- ")) {
        found.add(method + ": " + line.substring(2).replaceAll(" *<0x\\w+>| #\\d+", "").strip());
      }
    }
    return found;
  }
}
