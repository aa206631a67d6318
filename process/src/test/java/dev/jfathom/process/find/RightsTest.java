package dev.jfathom.process.find;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.PerfException.Step;
import dev.jfathom.linux.proc.Status;
import dev.jfathom.linux.sys.Errno;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The causes that depend on settings of the whole system, which a test may not change. */
class RightsTest {
  private static final List<Long> IDS = List.of(1000L, 1000L, 1000L);
  private static final Status USER = new Status(7, 7, IDS, IDS, 0, false);

  @Test
  void namesYamasScope() {
    assertThat(withYama(1).explainDenied(USER, true)).contains("ptrace_scope is 1", "launch");
    assertThat(withYama(2).explainDenied(USER, true))
        .contains("ptrace_scope is 2", "CAP_SYS_PTRACE");
    assertThat(withYama(3).explainDenied(USER, true)).contains("ptrace_scope is 3", "reboot");
    assertThat(withYama(0).explainDenied(USER, true)).contains("security module");
    assertThat(withYama(1).explainDenied(USER, false)).contains("not dumpable");
  }

  @Test
  void offersAnotherUsersIdsOnlyWhereTheyWouldHelp() {
    Status other = new Status(8, 8, List.of(5L, 5L, 5L), IDS, 0, false);

    assertThat(withYama(0).explainDenied(other, true)).contains("user 5; run as that user");
    assertThat(withYama(1).explainDenied(other, true)).contains("user 5; run as root");
  }

  @Test
  void onlyTheStricterScopesForbidLaunching() {
    assertThatNoException().isThrownBy(withYama(1)::checkLaunch);
    assertThatThrownBy(withYama(2)::checkLaunch).hasMessageContaining("ptrace_scope is 2");
  }

  @Test
  void namesTheSettingOrLimitThatStoppedPerf() {
    Rights rights = new Rights(USER, 0, 4, true);

    assertThat(rights.explain(new PerfException(Step.OPEN, Errno.EACCES)))
        .contains("kernel.perf_event_paranoid is 4");
    assertThat(rights.explain(new PerfException(Step.OPEN, Errno.EMFILE))).contains("ulimit -n");
    assertThat(rights.explain(new PerfException(Step.MAP, Errno.EPERM))).contains("ulimit -l");
  }

  private static Rights withYama(int scope) {
    return new Rights(USER, scope, 2, true);
  }
}
