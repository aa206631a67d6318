// The least that sampling by perf can cost: a timer that interrupts threads, and copies nothing.
//
//   timer NANOS TID...   prints "ready", and at the end of its input how many periods they ran for
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv) {
  struct perf_event_attr clock = {.size = sizeof clock,
                                  .type = PERF_TYPE_SOFTWARE,
                                  .config = PERF_COUNT_SW_TASK_CLOCK,
                                  .exclude_kernel = 1,
                                  .sample_period = atol(argv[1])};
  int events[argc];
  for (int i = 2; i < argc; i++) {
    events[i] = syscall(SYS_perf_event_open, &clock, atoi(argv[i]), -1, -1, 0);
    if (events[i] < 0 && errno != ESRCH) {
      perror("perf_event_open");
      return 1;
    }
  }
  puts("ready");
  fflush(stdout);
  while (getchar() != EOF) {
  }
  long long total = 0;
  for (int i = 2; i < argc; i++) {
    long long nanos;
    // A thread may have ended since it was listed.
    if (read(events[i], &nanos, sizeof nanos) == sizeof nanos) total += nanos;
  }
  printf("%lld\n", total / clock.sample_period);
  return 0;
}
