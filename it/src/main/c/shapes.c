// Frames of many shapes, for any CPU. On 32-bit ARM, some functions are ARM code and some Thumb.
//
// Truth: once it has said "ready", the functions of this file on each thread's stack are
//   sleeper > with_alloca > variadic > large_frame > in_doubles > block
//   sorter > compare > stuck
//   main > tour, and then perhaps a start of one of
//     with_alloca > variadic > large_frame > in_doubles > leaf
//     recursive, up to four times > leaf
//     by_case > leaf
//
// Usage: shapes [crash]. With an argument, tour calls fault, and the handler on_fault aborts.
#include <alloca.h>
#include <glob.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define APART __attribute__((noipa))
#ifdef __arm__
#define ARM APART __attribute__((target("arm")))
#define THUMB APART __attribute__((target("thumb")))
#else
#define ARM APART
#define THUMB APART
#endif

typedef int (*Step)(int);

static volatile int sink;
static sem_t arrived;

APART static int leaf(int n) { return n * 3 + sink; }

APART static int block(int n) {
  sem_post(&arrived);
  return n + pause();
}

ARM static int in_doubles(Step last, double factor) {
  double kept = factor * sink;
  return (int)(kept * last(1) + factor);
}

THUMB static int large_frame(Step last, int n) {
  volatile char room[5000];
  room[n] = 1;
  return in_doubles(last, n) + room[n];
}

APART static int variadic(Step last, ...) {
  va_list rest;
  va_start(rest, last);
  int result = large_frame(last, va_arg(rest, int));
  result += va_arg(rest, int);
  va_end(rest);
  return result;
}

APART static int with_alloca(Step last, int n) {
  volatile char *room = alloca(n + 8);
  room[0] = 1;
  return variadic(last, n, n) + room[0];
}

APART static int recursive(int depth) {
  int result = depth == 0 ? leaf(depth) : recursive(depth - 1);
  sink = 0;
  return result;
}

APART static int by_case(int n) {
  switch (n) {
    case 0: return leaf(1) + 1;
    case 1: return leaf(5) * 7;
    case 2: return leaf(2) ^ 9;
    case 3: return leaf(7) - 3;
    case 4: return leaf(4) << 2;
    default: return 0;
  }
}

APART static void *sleeper(void *unused) {
  sink = with_alloca(block, 16);
  return unused;
}

APART __attribute__((noreturn)) static void stuck(void) {
  sem_post(&arrived);
  for (;;) sleep(1000);
}

APART static int compare(const void *a, const void *b) {
  if (a != b) stuck();
  return 0;
}

APART static void *sorter(void *unused) {
  int numbers[] = {2, 1};
  qsort(numbers, 2, sizeof numbers[0], compare);
  return unused;
}

APART static void on_fault(int signal) {
  sink = signal;
  abort();
}

APART static int fault(volatile int *address) { return *address; }

APART static void tour(int crash) {
  if (crash) sink = fault((int *)16);
  for (int round = 0; sink == 0; round = (round + 1) % 12) {
    with_alloca(leaf, round);
    recursive(round % 4);
    by_case(round % 6);
  }
}

// A thread that has said that it has arrived is still some instructions from its system call.
static void await_sleepers(void) {
  glob_t files;
  if (glob("/proc/self/task/*/stat", 0, NULL, &files) != 0) return;
  for (size_t i = 0; i < files.gl_pathc; i++) {
    int thread = 0;
    for (char state = 0; state != 'S' && thread != getpid(); usleep(1000)) {
      FILE *file = fopen(files.gl_pathv[i], "r");
      if (!file || fscanf(file, "%d (%*[^)]) %c", &thread, &state) != 2) exit(2);
      fclose(file);
    }
  }
}

int main(int count, char **arguments) {
  struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, NULL);
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 256 << 10);
  pthread_t thread;
  sem_init(&arrived, 0, 0);
  pthread_create(&thread, &small, sleeper, NULL);
  pthread_create(&thread, &small, sorter, NULL);
  sem_wait(&arrived);
  sem_wait(&arrived);
  await_sleepers();
  puts("ready");
  fflush(stdout);
  tour(count > 1 && arguments[1]);
  return 1;
}
