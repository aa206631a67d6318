/* Single-steps itself with the trap flag, and writes a snapshot of every instruction to stdout:
 * 17 registers in DWARF order, a length, and the stack. A zero length ends a scenario. Each line
 * of stdin names the next scenario, so the process stays there to be read. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FUNCTION __attribute__((noipa))
#define REGISTERS 17

static char *stack_end;
static volatile long sink;

static void put(const void *bytes, size_t size) {
  if (write(1, bytes, size) != (ssize_t)size) _exit(1);
}

static volatile int stepping;

static void on_trap(int signal, siginfo_t *info, void *context) {
  static const int order[REGISTERS] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
      REG_RBP, REG_RSP, REG_R8, REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
      REG_RIP};
  const long trap_flag = 0x100;
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (!stepping) {
    registers[REG_EFL] &= ~trap_flag;
    return;
  }
  registers[REG_EFL] |= trap_flag;
  int64_t header[REGISTERS + 1];
  for (int i = 0; i < REGISTERS; i++) header[i] = registers[order[i]];
  header[REGISTERS] = stack_end - (char *)registers[REG_RSP];
  put(header, sizeof header);
  put((void *)registers[REG_RSP], header[REGISTERS]);
}

#define START_STEPPING() do { stepping = 1; __asm__ volatile("int3" ::: "memory"); } while (0)

FUNCTION long leaf(long x) { return x * 3 + sink; }

FUNCTION long saves_registers(long a, long b, long c, long d, long e, long f) {
  long first = leaf(a);
  return leaf(first) + a * b + c * d + e * f + first * leaf(f);
}

FUNCTION long realigns_stack(long size) {
  volatile char aligned[64] __attribute__((aligned(64)));
  volatile char variable[size];
  aligned[0] = variable[0] = 1;
  return saves_registers(1, 2, 3, 4, 5, aligned[0]) + variable[0];
}

FUNCTION int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }

FUNCTION void calls_libraries(void) {
  int numbers[] = {3, 1, 2};
  struct timespec now;
  qsort(numbers, 3, sizeof(int), compare);
  clock_gettime(CLOCK_MONOTONIC, &now);
}

FUNCTION void on_signal(int signal) {
  START_STEPPING();
  sink = leaf(signal);
}

FUNCTION void faults_at_once(void) { __asm__ volatile("ud2"); }

FUNCTION void on_fault(int signal, siginfo_t *info, void *context) {
  const int ud2_length = 2;
  on_signal(signal);
  ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] += ud2_length;
}

long bare_leaf(long), bare_framed(long);
__asm__(
    ".text\n"
    ".type bare_leaf, @function\n"
    "bare_leaf: mov %rdi, %rax\n ret\n"
    ".size bare_leaf, . - bare_leaf\n"
    ".type bare_framed, @function\n"
    "bare_framed: push %rbp\n mov %rsp, %rbp\n push $0\n push $0\n call leaf\n leave\n ret\n"
    ".size bare_framed, . - bare_framed\n");

FUNCTION void scenario(const char *name) {
  static void *library;
  if (strcmp(name, "calls") == 0) {
    START_STEPPING();
    sink = realigns_stack(sink % 2 + 8);
    calls_libraries();
  } else if (strcmp(name, "signal") == 0) {
    raise(SIGUSR1);
    faults_at_once();
  } else if (strcmp(name, "bare") == 0) {
    START_STEPPING();
    sink = bare_leaf(1) + bare_framed(2);
  } else { /* the path of a library */
    if (library) dlclose(library);
    library = dlopen(name, RTLD_NOW);
    void (*enter)(void) = dlsym(library, "enter");
    START_STEPPING();
    enter();
  }
  stepping = 0;
}

int main(int argc, char **argv) {
  struct sigaction trap = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
  struct sigaction fault = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  int64_t end[REGISTERS + 1] = {0};
  char line[4096];
  stack_end = (char *)argv;
  sigaction(SIGTRAP, &trap, NULL);
  sigaction(SIGILL, &fault, NULL);
  signal(SIGUSR1, on_signal);
  put(end, sizeof end);
  while (fgets(line, sizeof line, stdin)) {
    line[strcspn(line, "\n")] = 0;
    scenario(line);
    put(end, sizeof end);
  }
  return 0;
}
