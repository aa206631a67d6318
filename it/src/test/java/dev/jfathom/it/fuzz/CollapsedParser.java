package dev.jfathom.it.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.formats.collapsed.CollapsedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Collapsed stacks, through to every format. The input is their text. */
final class CollapsedParser implements Parser {
  @Override
  public List<byte[]> examples() {
    return Stream.of(
            "[pool 1 tid=7];[guessed];app/App.run(Ljava/lang/String|[I)V:12_[0];App.<init>()V_[i]"
                + " 1\n",
            "[tid=7];libjvm.so`os::read(int);libz.so.1;Thread.run_[j];do_read_[k] 90\r\nmain 3\n",
            "[incomplete: stale code];A$$Lambda$7/0x0123.run_[1];byte[]_[k] 2\n[unsampled];why 5\n",
            "\ufeffmain;run (app/Main.py:7);net/http.(*conn).serve;計算 😀;\t12\n")
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  @Override
  public boolean read(byte[] input) throws IOException {
    return Conversions.write(CollapsedReader.read(new ByteArrayInputStream(input), "text"), input);
  }

  /** The greatest count that is allowed takes 4.7 million rows. */
  @Override
  public long maxAllocation() {
    return 512 << 20;
  }
}
