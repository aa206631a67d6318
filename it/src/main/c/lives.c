// Targets that start and end in unusual ways. Each says "ready", and exits at the end of its input.
//
//   lives embed LIBJVM CLASSPATH      runs Lives$Worker in a JVM of its own, on its first thread
//   lives headless LIBJVM CLASSPATH   the same on a second thread, after the first has exited
//   lives retire                      the first thread works in before(). At a byte of input it
//                                     exits, slowly, and a second one works in after()
//   lives unreaped                    says the pid of a child that works in before(), and that it
//                                     never waits for
//   lives reuse COMMAND               in a pid namespace: runs the command with the pid of a child
//                                     that works in before(). At a byte of input the child is killed
//                                     and its pid goes to one that works in after(). Once the
//                                     command has ended, says how often that one was stopped
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <jni.h>
#include <linux/sched.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STEPS = 200000, SLOW_TO_FREE = 256 << 20 };

static volatile long sink;
static pthread_t first;

__attribute__((noinline)) static void before(void) {
  for (int i = 0; i < STEPS; i++) sink += i;
}

__attribute__((noinline)) static void after(void) {
  for (int i = 0; i < STEPS; i++) sink ^= i;
}

static int has_input(void) { return poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, 0); }

static void *run_jvm(void *words) {
  char **arguments = words;
  if (!pthread_equal(first, pthread_self())) pthread_join(first, NULL);
  jint (*create)(JavaVM **, JNIEnv **, JavaVMInitArgs *) =
      dlsym(dlopen(arguments[0], RTLD_NOW), "JNI_CreateJavaVM");
  JavaVMOption class_path = {0};
  JavaVM *vm;
  JNIEnv *env;
  if (asprintf(&class_path.optionString, "-Djava.class.path=%s", arguments[1]) < 0 ||
      create(&vm, &env, &(JavaVMInitArgs){JNI_VERSION_1_8, 1, &class_path})) {
    exit(1);
  }
  jclass worker = (*env)->FindClass(env, "Lives$Worker");
  jmethodID start = (*env)->GetStaticMethodID(env, worker, "main", "([Ljava/lang/String;)V");
  (*env)->CallStaticVoidMethod(env, worker, start, NULL);
  _exit(0);
}

static void *succeed(void *unused) {
  pthread_join(first, NULL);
  while (!has_input()) after();
  exit(0);
}

/* An exiting thread can no longer be stopped. This one then has a large file of its own to free. */
static int retire(void) {
  pthread_t second;
  pthread_create(&second, NULL, succeed, NULL);
  if (unshare(CLONE_FILES) || posix_fallocate(memfd_create("", 0), 0, SLOW_TO_FREE)) return 1;
  puts("ready");
  while (!has_input()) before();
  getchar();
  pthread_exit(NULL);
}

static pid_t start_child(void) {
  pid_t child = fork();
  if (child) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  for (;;) before();
}

static long waits_so_far(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_nvcsw;
}

static int reuse(int count, char **command) {
  pid_t pid = start_child(), profiler = fork();
  if (!profiler) {
    char **words = memcpy(calloc(count + 2, sizeof *words), command, count * sizeof *words);
    _exit(asprintf(&words[count], "%d", pid) < 0 || execvp(*words, words));
  }
  long *stops = mmap(NULL, sizeof *stops, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
  getchar();
  kill(pid, SIGKILL);
  waitpid(pid, NULL, 0);
  struct clone_args same = {.exit_signal = SIGCHLD, .set_tid = (uintptr_t) &pid, .set_tid_size = 1};
  long successor = syscall(SYS_clone3, &same, sizeof same);
  if (successor < 0) return 1;
  if (!successor) {
    // No page fault is left to make it wait.
    after();
    *stops = 0;
    for (long start = waits_so_far();; *stops = waits_so_far() - start) after();
  }
  fputs("reused\n", stderr);
  int status;
  waitpid(profiler, &status, 0);
  fprintf(stderr, "the successor was stopped %ld times\n", *stops);
  return status != 0;
}

int main(int argc, char **argv) {
  setlinebuf(stdout);
  first = pthread_self();
  // Under Yama, a profiler that is not our ancestor needs permission.
  prctl(PR_SET_PTRACER, getppid());
  if (!strcmp(argv[1], "embed")) run_jvm(argv + 2);
  if (!strcmp(argv[1], "headless")) {
    pthread_t second;
    pthread_create(&second, NULL, run_jvm, argv + 2);
    pthread_exit(NULL);
  }
  if (!strcmp(argv[1], "retire")) return retire();
  if (!strcmp(argv[1], "reuse")) return reuse(argc - 2, argv + 2);
  printf("%d ready\n", start_child());
  while (getchar() != EOF) {}
  return 0;
}
