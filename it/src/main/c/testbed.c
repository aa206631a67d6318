// Targets and wrappers for the tests of the thread-stop engine.
//
//   testbed watch IDLE       one thread spins, one waits in epoll_wait and IDLE more sleep. After a
//                            byte of input it is sent 20,000 real-time signals. At the end of input
//                            it prints how many were sent and handled, and the waiter's wakeups
//   testbed kernel           a thread reads /dev/zero until the input ends
//   testbed deny NR COMMAND  runs a command that is refused system call NR, as in a container
//   testbed ban NR COMMAND   the same, but the call kills it
//   testbed trace COMMAND    runs a command and traces all of its threads, as a debugger does
//   testbed job COMMAND      runs a command in a process group of its own, as a shell does. The
//                            kernel ignores Ctrl-Z in an orphaned process group
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALS = 20000 };

static atomic_int handled, wakeups;

static pthread_t start(void *(*body)(void *)) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 128 << 10);
  if (pthread_create(&thread, &small, body, NULL)) exit(1);
  return thread;
}

static void count(int number) { handled++; }

static void *spin(void *unused) {
  for (;;) {}
}

static void *idle(void *unused) {
  for (;;) pause();
}

static void *wait_in_epoll(void *unused) {
  struct epoll_event event;
  for (int poller = epoll_create1(0);; wakeups++) epoll_wait(poller, &event, 1, -1);
}

static void *read_zeros(void *unused) {
  static char buffer[1 << 20];
  for (int zero = open("/dev/zero", O_RDONLY); read(zero, buffer, sizeof buffer) > 0;) {}
  return NULL;
}

static void announce(const char *line) {
  puts(line);
  fflush(stdout);
}

static int watch(int idlers) {
  signal(SIGRTMIN, count);
  for (int i = 0; i < idlers; i++) start(idle);
  start(wait_in_epoll);
  pthread_t spinner = start(spin);
  announce("ready");
  int sent = 0;
  while (getchar() != EOF) {
    for (int i = 0; i < SIGNALS; i++) {
      sent += pthread_kill(spinner, SIGRTMIN) == 0;
      if (i % 4 == 0) usleep(50);
    }
    announce("sent");
  }
  for (int patience = 10000; handled < sent && patience > 0; patience--) usleep(1000);
  printf("lost %d of %d, wakeups %d\n", sent - handled, sent, wakeups);
  return 0;
}

static int filter(int call, int action, char **command) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, action),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
  return execvp(*command, command);
}

static int trace(char **command) {
  int status;
  pid_t child = fork();
  if (!child) {
    raise(SIGSTOP);
    return execvp(*command, command);
  }
  waitpid(child, &status, WUNTRACED);
  ptrace(PTRACE_SEIZE, child, 0, PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL);
  kill(child, SIGCONT);
  for (pid_t thread; (thread = waitpid(-1, &status, __WALL)) > 0;) {
    int is_event = status >> 16;
    if (WIFSTOPPED(status)) ptrace(PTRACE_CONT, thread, 0, is_event ? 0 : WSTOPSIG(status));
  }
  return 0;
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "deny")) return filter(atoi(argv[2]), SECCOMP_RET_ERRNO | EPERM, argv + 3);
  if (!strcmp(argv[1], "ban")) return filter(atoi(argv[2]), SECCOMP_RET_KILL_PROCESS, argv + 3);
  if (!strcmp(argv[1], "trace")) return trace(argv + 2);
  if (!strcmp(argv[1], "job")) return setpgid(0, 0) || execvp(argv[2], argv + 2);
  // Under Yama, a profiler that is not our ancestor needs permission.
  prctl(PR_SET_PTRACER, getppid());
  if (!strcmp(argv[1], "watch")) return watch(atoi(argv[2]));
  start(read_zeros);
  announce("ready");
  while (getchar() != EOF) {}
  return 0;
}
