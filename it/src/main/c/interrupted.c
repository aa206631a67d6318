// Counts what a thread sees of being held as it enters a system call.
//
//   interrupted CALL WORK SECONDS
//
// computes for WORK microseconds and then waits 1 ms in CALL, again and again. Prints the number of
// calls, of those that failed with EINTR, and of the times that the thread was stopped as it
// computed.
#define _GNU_SOURCE
#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const struct timespec MILLISECOND = {0, 1000000};
static int poller, sockets[2];

static int in_epoll_wait(void) { return epoll_wait(poller, &(struct epoll_event){0}, 1, 1); }

static int in_recv(void) { return recv(sockets[0], &(char){0}, 1, 0); }

static int in_sigtimedwait(void) { return sigtimedwait(&(sigset_t){0}, NULL, &MILLISECOND); }

static int in_poll(void) { return poll(&(struct pollfd){sockets[0], POLLIN}, 1, 1); }

static int in_nanosleep(void) { return nanosleep(&MILLISECOND, NULL); }

static int in_futex(void) { return syscall(SYS_futex, &(int){0}, FUTEX_WAIT, 0, &MILLISECOND); }

static const struct {
  const char *name;
  int (*wait)(void);
} CALLS[] = {
    {"epoll_wait", in_epoll_wait}, {"recv", in_recv},           {"sigtimedwait", in_sigtimedwait},
    {"poll", in_poll},             {"nanosleep", in_nanosleep}, {"futex", in_futex},
};

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static long waits_so_far(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

static void *measure(void *words) {
  char **arguments = words;
  size_t call = 0;
  while (strcmp(CALLS[call].name, arguments[0])) {
    if (++call == sizeof CALLS / sizeof *CALLS) exit(2);
  }
  long calls = 0, failures = 0, holds = 0;
  for (double end = now() + atof(arguments[2]); now() < end; calls++) {
    holds -= waits_so_far();
    for (double due = now() + atof(arguments[1]) / 1e6; now() < due;) {}
    holds += waits_so_far();
    failures += CALLS[call].wait() < 0 && errno == EINTR;
  }
  printf("%ld %ld %ld\n", calls, failures, holds);
  return NULL;
}

int main(int argc, char **argv) {
  poller = epoll_create1(0);
  socketpair(AF_UNIX, SOCK_STREAM, 0, sockets);
  setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 1000}, sizeof(struct timeval));
  // As in a JVM, the work is not the first thread's.
  pthread_t thread;
  return argc != 4 || pthread_create(&thread, NULL, measure, argv + 1) || pthread_join(thread, NULL);
}
