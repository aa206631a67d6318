package dev.jfathom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.cli.output.Stderr;
import dev.jfathom.cli.output.Stdout;
import dev.jfathom.cli.session.Signals;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.dump.DumpOptions;
import dev.jfathom.core.dump.ThreadDump;
import dev.jfathom.formats.dump.DumpJson;
import dev.jfathom.formats.dump.DumpText;
import dev.jfathom.process.dump.Dumper;
import dev.jfathom.process.find.TargetFinder;
import dev.jfathom.process.inspect.CoreThreads;
import dev.jfathom.process.inspect.LiveProcess;
import dev.jfathom.process.inspect.ThreadSource;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code jfathom dump}. */
@Command(
    name = "jfathom dump",
    customSynopsis = {
      "jfathom dump [OPTIONS] (PID | NAME)",
      "   or: jfathom dump [OPTIONS] --core FILE [--sysroot DIR]"
    },
    description = {
      "",
      "Prints every thread's stack and locks in jstack's layout, with deadlocks first. It needs no"
          + " help from the JVM or .NET, so it also works on a process that is hung or stopped, and"
          + " on a core file."
    },
    optionListHeading = "%nOptions:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  jfathom dump 4242                          by pid",
      "  jfathom dump --group --java-only app.jar   by name, in short form",
      "  jfathom dump --core core.4242              a JVM that has crashed"
    },
    sortOptions = false,
    usageHelpWidth = 90,
    mixinStandardHelpOptions = true)
final class DumpCommand implements Callable<Integer> {
  @Option(names = "--java-only", description = "Leave out native frames and the VM's own threads.")
  private boolean javaOnly;

  @Option(
      names = "--full-stack",
      description = "Keep the native frames below each thread's first Java or .NET frame.")
  private boolean fullStack;

  @Option(names = "--group", description = "Group the threads that have the same stack.")
  private boolean group;

  @Option(names = "--json", description = "Print JSON, for programs.")
  private boolean json;

  @Option(
      names = "--core",
      paramLabel = "FILE",
      description = "Read a core file, from the kernel, gcore or createdump.")
  private @Nullable Path core;

  @Option(
      names = "--sysroot",
      paramLabel = "DIR",
      description =
          "A folder with copies of the program and its libraries from the machine that wrote the"
              + " core, under their original paths.")
  private @Nullable Path sysroot;

  @Parameters(hidden = true, arity = "0..1")
  private @Nullable String target;

  @Override
  public Integer call() {
    if (target != null && core == null && sysroot == null) {
      Signals.stopOnlyBetweenSuspensions();
      return print(new LiveProcess(TargetFinder.find(target)));
    }
    if (target == null && core != null) {
      return print(new CoreThreads(core, sysroot == null ? Path.of("/") : sysroot));
    }
    throw new WrongUsage(
        core == null && sysroot != null
            ? "--sysroot is for a core file; give one with --core"
            : "give one thing to dump: a pid, a main class or jar, or --core and a file");
  }

  private int print(ThreadSource source) {
    ThreadDump dump;
    List<String> warnings;
    try (source) {
      dump = Dumper.dump(source);
      warnings = source.isLive() ? List.of() : source.warnings();
    }
    DumpOptions options = new DumpOptions(javaOnly, fullStack, group);
    Writer out =
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
    try {
      if (json) {
        DumpJson.write(dump, options, out);
      } else {
        DumpText.write(dump, options, out);
      }
    } catch (IOException e) {
      if (!Stdout.readerHasLeft(e)) {
        throw new SetupException("cannot write the dump: " + e.getMessage());
      }
    }
    // The dump includes the warnings too, but they are easy to miss at its top or in a file.
    warnings.forEach(warning -> Stderr.say("warning: " + warning));
    return ExitCode.OK;
  }
}
