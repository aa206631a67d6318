package dev.jfathom.it.fuzz;

import dev.jfathom.core.dump.DumpOptions;
import dev.jfathom.core.dump.ThreadDump;
import dev.jfathom.formats.dump.DumpJson;
import dev.jfathom.formats.dump.DumpText;
import dev.jfathom.process.dump.Dumper;
import dev.jfathom.process.inspect.CoreThreads;
import dev.jfathom.process.inspect.ThreadSource;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Core files, through to their dumps. The input is a core of a small native program. */
final class CoreParser implements Parser {
  private final Path file;

  CoreParser(Path folder) {
    file = folder.resolve("core");
  }

  @Override
  public List<byte[]> examples() throws IOException {
    return Examples.in("core");
  }

  @Override
  public boolean read(byte[] input) throws IOException {
    try (CoreThreads core =
        new CoreThreads(Files.write(file, input), Examples.FOLDER.resolve("sysroot"))) {
      return dump(core).contains("outer");
    }
  }

  static String dump(ThreadSource source) throws IOException {
    ThreadDump dump = Dumper.dump(source);
    DumpOptions options =
        new DumpOptions(/* javaOnly= */ false, /* fullStack= */ true, /* group= */ true);
    DumpJson.write(dump, options, Writer.nullWriter());
    StringWriter text = new StringWriter();
    DumpText.write(dump, options, text);
    return text.toString() + source.warnings();
  }
}
