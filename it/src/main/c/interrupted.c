// Counts how suspensions affect a thread's system calls.
//
//   interrupted CALL WORK WAIT [crowded]
//
// One thread computes for WORK microseconds and then waits WAIT microseconds in CALL, again and
// again. The CALL "each" takes turns among those that Linux does not restart. With "crowded" the
// thread has a low priority and shares its CPU with a busy one, which also wakes it from epoll_wait
// for nothing, late in each call. The program prints the thread's id and "ready", and then a
// line of counts for each byte of input, until the input ends:
//
//   calls        that have returned
//   suspensions  times that the thread was stopped as it computed
//   signals      calls that a signal interrupted; only epoll_pwait is sent any
//   eintr        calls that failed with EINTR although no handler ran
//   wrong        calls that ended early, gave another error, or went on after a handler ran
//   repeated     calls that slept through their time-out twice
//   short        writes that returned a short count
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum { TRANSFER = 256 << 10, TIMED_OUT = 0, OTHER_RESULT = 1 };

// Sockets count their time-outs in scheduler ticks, and may end one tick early.
static const double LONGEST_TICK = 0.01;

static int poller, teaser, sockets[2], listener, pipes[2], semaphore;
static aio_context_t transfers;
static long work_micros, wait_micros;
static int is_crowded;
static struct timespec timeout;
static char block[TRANSFER];
static _Atomic double call_start;
static atomic_int worker_id, handled;
static atomic_long calls, suspensions, signals, eintr, wrong, repeated, shorts;

// Each call returns TIMED_OUT, OTHER_RESULT, or -1 with errno.
static int or_timed_out(long result, int error) {
  return result >= 0 ? OTHER_RESULT : errno == error ? TIMED_OUT : -1;
}

static int in_epoll_wait(void) {
  return epoll_wait(poller, &(struct epoll_event){0}, 1, wait_micros / 1000);
}

// The signal is blocked elsewhere, so its handler runs exactly when this call is interrupted.
static int in_epoll_pwait(void) {
  return epoll_pwait(poller, &(struct epoll_event){0}, 1, wait_micros / 1000, &(sigset_t){0});
}

static int in_sigtimedwait(void) {
  return or_timed_out(sigtimedwait(&(sigset_t){0}, NULL, &timeout), EAGAIN);
}

static int in_semtimedop(void) {
  return or_timed_out(semtimedop(semaphore, &(struct sembuf){0, -1, 0}, 1, &timeout), EAGAIN);
}

static int in_io_getevents(void) {
  return syscall(SYS_io_getevents, transfers, 1, 1, &(struct io_event){0}, &timeout);
}

static int in_recv(void) { return or_timed_out(recv(sockets[0], block, 1, 0), EAGAIN); }

static int in_read(void) { return or_timed_out(read(sockets[0], block, 1), EAGAIN); }

static int in_send(void) { return or_timed_out(send(sockets[0], block, 1, 0), EAGAIN); }

static int in_accept(void) { return or_timed_out(accept(listener, NULL, NULL), EAGAIN); }

static int in_poll(void) { return poll(&(struct pollfd){sockets[0], POLLIN}, 1, wait_micros / 1000); }

static int in_nanosleep(void) { return nanosleep(&timeout, NULL); }

static int in_futex(void) {
  return or_timed_out(syscall(SYS_futex, &(int){0}, FUTEX_WAIT, 0, &timeout), ETIMEDOUT);
}

static int in_write(void) {
  long count = write(pipes[1], block, TRANSFER);
  shorts += count >= 0 && count < TRANSFER;
  return count < 0 ? -1 : OTHER_RESULT;
}

static const struct {
  const char *name;
  int (*wait)(void);
  int counts_ticks;
} CALLS[] = {
    {"epoll_wait", in_epoll_wait},   {"sigtimedwait", in_sigtimedwait},
    {"semtimedop", in_semtimedop},   {"io_getevents", in_io_getevents},
    {"recv", in_recv, 1},            {"read", in_read, 1},
    {"send", in_send, 1},            {"accept", in_accept, 1},
    {"epoll_pwait", in_epoll_pwait}, {"poll", in_poll},
    {"nanosleep", in_nanosleep},     {"futex", in_futex},
    {"write", in_write},
};

// "each" rotates through the first NOT_RESTARTED calls.
enum { NOT_RESTARTED = 8, EACH = -1 };

static int chosen = EACH;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static long sleeps_so_far(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

static double queued_so_far(int schedstat) {
  char text[80] = {0};
  double nanos = 0;
  if (pread(schedstat, text, sizeof text - 1, 0) > 0) sscanf(text, "%*s %lf", &nanos);
  return nanos / 1e9;
}

static void compute(double seconds) {
  for (double due = now() + seconds; now() < due;) {}
}

static void *work_and_wait(void *unused) {
  int schedstat = open("/proc/thread-self/schedstat", O_RDONLY);
  double wait = wait_micros / 1e6;
  if (is_crowded) setpriority(PRIO_PROCESS, gettid(), 10);
  worker_id = gettid();
  for (;; calls++) {
    int call = chosen == EACH ? calls % NOT_RESTARTED : chosen;
    long sleeps = sleeps_so_far();
    compute(work_micros / 1e6);
    suspensions += sleeps_so_far() - sleeps;
    int handled_before = handled;
    double queued = queued_so_far(schedstat), start = now();
    call_start = start;
    int result = CALLS[call].wait(), error = errno;
    double elapsed = now() - start, slept = elapsed - (queued_so_far(schedstat) - queued);
    if (result < 0 && error == EINTR) {
      ++*(handled == handled_before ? &eintr : &signals);
    } else {
      double least = wait - CALLS[call].counts_ticks * LONGEST_TICK;
      if (result < 0 || handled != handled_before || (result == TIMED_OUT && elapsed < least)) {
        const char *name = CALLS[call].name;
        if (wrong++ < 10) fprintf(stderr, "%s: %d, errno %d, %f s\n", name, result, error, elapsed);
      }
      repeated += result == TIMED_OUT && slept > 1.8 * wait + LONGEST_TICK;
    }
  }
}

static void *crowd(void *unused) {
  for (eventfd_t value;; compute(wait_micros / 2e6)) {
    while (now() < call_start + 0.9 * wait_micros / 1e6) {}
    eventfd_write(teaser, 1);
    eventfd_read(teaser, &value);
  }
}

static void count_signal(int number) { handled++; }

static void *send_signals(void *unused) {
  for (;; usleep(rand() % (2 * wait_micros))) syscall(SYS_tgkill, getpid(), worker_id, SIGUSR1);
}

static void *drain(void *unused) {
  for (char sink[TRANSFER / 4]; read(pipes[0], sink, sizeof sink) > 0;) usleep(wait_micros / 4);
  return NULL;
}

static void start(void *(*body)(void *)) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, body, NULL)) exit(1);
}

static void prepare_calls(void) {
  timeout = (struct timespec){wait_micros / 1000000, wait_micros % 1000000 * 1000};
  struct timeval limit = {timeout.tv_sec, timeout.tv_nsec / 1000};
  poller = epoll_create1(0);
  teaser = eventfd(0, 0);
  epoll_ctl(poller, EPOLL_CTL_ADD, teaser, &(struct epoll_event){EPOLLIN});
  socketpair(AF_UNIX, SOCK_STREAM, 0, sockets);
  while (send(sockets[0], block, TRANSFER, MSG_DONTWAIT) > 0) {}
  setsockopt(sockets[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(sockets[0], SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  listener = socket(AF_UNIX, SOCK_STREAM, 0);
  bind(listener, (struct sockaddr *)&(struct sockaddr_un){AF_UNIX}, sizeof(sa_family_t));
  listen(listener, 1);
  setsockopt(listener, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  if (pipe(pipes) || syscall(SYS_io_setup, 1, &transfers)) exit(1);
  semaphore = semget(IPC_PRIVATE, 1, 0600);

  sigset_t blocked = {0};
  sigaddset(&blocked, SIGUSR1);
  sigprocmask(SIG_BLOCK, &blocked, NULL);
  signal(SIGUSR1, count_signal);
}

int main(int argc, char **argv) {
  if (argc < 4) return 2;
  for (size_t call = 0; call < sizeof CALLS / sizeof *CALLS; call++) {
    if (!strcmp(CALLS[call].name, argv[1])) chosen = call;
  }
  if (chosen == EACH && strcmp(argv[1], "each")) return 2;
  work_micros = atol(argv[2]);
  wait_micros = atol(argv[3]);
  is_crowded = argc > 4;
  // Under Yama, a profiler that is not our ancestor needs permission.
  prctl(PR_SET_PTRACER, getppid());
  prepare_calls();
  if (is_crowded) {
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    start(crowd);
  }
  start(work_and_wait);
  while (!worker_id) usleep(1000);
  if (!strcmp(argv[1], "epoll_pwait")) start(send_signals);
  if (!strcmp(argv[1], "write")) start(drain);

  setlinebuf(stdout);
  printf("%d ready\n", worker_id);
  while (getchar() != EOF) {
    printf("calls %ld suspensions %ld signals %ld eintr %ld wrong %ld repeated %ld short %ld\n",
           calls, suspensions, signals, eintr, wrong, repeated, shorts);
  }
  return semctl(semaphore, 0, IPC_RMID);
}
