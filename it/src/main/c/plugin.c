/* A library for Plugins.java. Build it with -DWORK=NAME: that function, not exported, is busy. */
#include <time.h>

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

__attribute__((noipa)) static void WORK(void) {
  for (volatile int i = 0; i < 100000; i++) {}
}

void enter(long nanos) {
  for (long end = now() + nanos; now() < end;) WORK();
}
