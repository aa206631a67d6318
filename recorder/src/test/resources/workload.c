// A target for the capture tests. It prints a line when it is ready, and exits when its input ends.
//
//   workload idle N       N threads that sleep; each byte of input starts a thread that spins
//   workload napping N    N threads that wake every 5 ms
//   workload marked       a thread spins with known registers and a known word on its stack
//   workload deep         a thread keeps changing all parts of its 56 KiB of stack
//   workload counting KB  a thread with that much stack keeps a count in rax, and at both its ends
//   workload hollow       the same with 128 KiB, of which only the ends were ever touched
//   workload elsewhere    the same on a stack that the C library does not know
//   workload covered      the same with 16 KiB, on a stack that has readable memory above it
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
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

static size_t stack_size = 128 << 10;

static pthread_t start(void *(*body)(void *)) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, stack_size);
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

static size_t frame_size;
static int is_hollow;

// rbx has the distance from rsp to the far count. Neither count is ever more than 1 behind rax.
static void *counting(void *unused) {
  char *frame = __builtin_alloca(frame_size);
  if (!is_hollow) memset(frame, 1, frame_size);
  __asm__ volatile(
      "sub %%rsp, %%rbx; xor %%eax, %%eax;"
      "1: mov %%rax, (%%rsp); mov %%rax, (%%rsp,%%rbx); inc %%rax; jmp 1b"
      : : "b"(frame + frame_size - 8) : "memory");
  return NULL;
}

// The stack lies far from the thread's own, and an unreadable page follows it.
static void *elsewhere(void *unused) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_size = 32 << 10;
  char *low = (char *)0x200000000;
  context.uc_stack.ss_sp =
      mmap(low, 32 << 10, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  makecontext(&context, (void (*)(void))counting, 0);
  setcontext(&context);
  return NULL;
}

static void start_counting(void *(*body)(void *), int kilobytes) {
  frame_size = (size_t)kilobytes << 10;
  stack_size += frame_size;
  start(body);
}

static void start_covered(void) {
  pthread_t thread;
  pthread_attr_t placed;
  pthread_attr_init(&placed);
  pthread_attr_setstack(&placed, aligned_alloc(4096, 2 * stack_size), stack_size);
  frame_size = 16 << 10;
  if (pthread_create(&thread, &placed, counting, NULL)) exit(1);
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
  is_hollow = !strcmp(mode, "hollow");
  if (is_hollow) start_counting(counting, 128);
  if (!strcmp(mode, "elsewhere")) start_counting(elsewhere, 16);
  if (!strcmp(mode, "covered")) start_covered();
  if (!strcmp(mode, "counting")) start_counting(counting, number);
  else for (int i = 0; i < number; i++) start(strcmp(mode, "napping") ? idle : nap);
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
