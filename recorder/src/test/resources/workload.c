// A target for the capture tests. It prints a line when it is ready, and exits when its input ends.
//
//   workload idle N       N threads that sleep; each byte of input starts a thread that spins
//   workload napping N    N threads that wake every 5 ms
//   workload marked       a thread spins with known registers and a known word on its stack
//   workload deep         a thread keeps changing all parts of its 56 KiB of stack
//   workload brief        threads of 1 ms, one after another
//   workload kernel       a thread spends its time in the kernel
//   workload zombie       has a child that it never waits for, and prints that one's pid
//   workload family MS    takes no input; it and a forked child each spin for MS, then it exits 3
//   workload traced MS    takes no input; traces and waits for a child that spins for MS
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pthread_t start(void *(*body)(void *)) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 128 << 10);
  if (pthread_create(&thread, &small, body, NULL)) exit(1);
  return thread;
}

static void burn(long millis) {
  struct timespec used;
  do {
    for (volatile int i = 0; i < 100000; i++) {}
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  } while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < millis);
}

static void *idle(void *unused) {
  for (;;) pause();
}

static void *nap(void *unused) {
  for (;;) usleep(5000);
}

static void *spin(void *unused) {
  prctl(PR_SET_NAME, "spinner");
  for (;;) {}
}

static void *deep(void *unused) {
  enum { WORDS = 7 << 10 };
  volatile long frame[WORDS];
  for (long round = 0;; round++) {
    for (int i = 0; i < WORDS; i += 32) frame[i] = round;
  }
}

static void *once(void *unused) {
  burn(1);
  return NULL;
}

static void *brief(void *unused) {
  for (;;) pthread_join(start(once), NULL);
}

static void *kernel(void *unused) {
  static char buffer[1 << 20];
  int zero = open("/dev/zero", O_RDONLY);
  while (read(zero, buffer, sizeof buffer) > 0) {}
  return NULL;
}

// Each register holds 100 plus its DWARF number, and rsp points at the address of the loop.
static void *marked(void *unused) {
  __asm__ volatile(
      "lea 1f(%rip), %rax; push %rax;"
      "mov $100, %rax; mov $101, %rdx; mov $102, %rcx; mov $103, %rbx; mov $104, %rsi;"
      "mov $105, %rdi; mov $106, %rbp; mov $108, %r8; mov $109, %r9; mov $110, %r10;"
      "mov $111, %r11; mov $112, %r12; mov $113, %r13; mov $114, %r14; mov $115, %r15;"
      "1: jmp 1b");
  return NULL;
}

static int traced(int millis) {
  pid_t child = fork();
  if (child) return waitpid(child, NULL, 0) < 0;
  ptrace(PTRACE_TRACEME, 0, 0, 0);
  burn(millis);
  return 0;
}

static int family(int millis) {
  pid_t child = fork();
  burn(millis);
  if (child) waitpid(child, NULL, 0);
  return 3;
}

int main(int count, char **arguments) {
  char *mode = arguments[1];
  int number = count > 2 ? atoi(arguments[2]) : 0;
  if (!strcmp(mode, "family")) return family(number);
  if (!strcmp(mode, "traced")) return traced(number);

  // Under Yama, a profiler that is not our ancestor needs our permission.
  prctl(PR_SET_PTRACER, getppid());
  for (int i = 0; i < number; i++) start(strcmp(mode, "napping") ? idle : nap);
  if (!strcmp(mode, "marked")) start(marked);
  if (!strcmp(mode, "deep")) start(deep);
  if (!strcmp(mode, "brief")) start(brief);
  if (!strcmp(mode, "kernel")) start(kernel);
  pid_t zombie = strcmp(mode, "zombie") ? -1 : fork();
  if (!zombie) return 0;
  if (zombie > 0) waitid(P_PID, zombie, &(siginfo_t){0}, WEXITED | WNOWAIT);
  printf("ready %d\n", zombie);
  fflush(stdout);
  while (getchar() != EOF) start(spin);
  return 0;
}
