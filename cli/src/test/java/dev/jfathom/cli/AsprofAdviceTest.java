package dev.jfathom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.UnmatchedArgumentException;

class AsprofAdviceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          record  | --cstack=vm 42                 | --cstack belongs to asprof; leave it out
          record  | -L debug 42                    | closing summary
          record  | -v                             | -V
          record  | -d 5 jps                       | jfathom ps
          top     | jps                            | jfathom ps
          record  | -o tree 42                     | callers and callees
          convert | a.jfr -o tree                  | callers and callees
          record  | -e java.util.Properties.get 42 | -I keeps
          record  | -e cpu,Main.<init> 42          | -e Main.<init> belongs to asprof
          record  | -e nativemem 42                | -e malloc
          record  | -e syscalls:sys_enter_read 42  | tracepoints
          record  | -e uprobe:/lib/libc.so.6+16 42 | tracepoints
          record  | -e r01c2 42                    | raw counters
          dump    | -o collapsed 42                | --loop
          list    | 42                             | takes no target
          """)
  void saysWhatToUseInstead(String command, String arguments, String advice) {
    assertThat(adviceFor(command, arguments).orElseThrow()).contains(advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          record  | -d 5 start
          record  | --title jps -f tree 42
          record  | -e cpu,malloc,os::malloc 42
          record  | -e libz.so.1:inflate 42
          record  | -e libz.so 42
          record  | -e read,rc4 42
          record  | --nonsense 42
          convert | -e nativemem jps
          dump    | --nonsense 42
          """)
  void keepsOutOfOtherCommandLines(String command, String arguments) {
    assertThat(adviceFor(command, arguments)).isEmpty();
  }

  private static Optional<String> adviceFor(String command, String arguments) {
    try {
      return AsprofAdvice.forValues(
          command, Commands.parser(command).parseArgs(arguments.split(" ", -1)));
    } catch (UnmatchedArgumentException e) {
      return AsprofAdvice.forUnknown(command, e.getUnmatched());
    }
  }
}
