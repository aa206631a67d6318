/* The native half of Loops.java. */
#define _GNU_SOURCE
#include <jni.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static timer_t timer;

JNIEXPORT jlong JNICALL Java_Loops_callBack(JNIEnv *env, jclass type, jlong x) {
  static jmethodID increment;
  if (!increment) {
    increment = (*env)->GetStaticMethodID(env, type, "increment", "(J)J");
  }
  return (*env)->CallStaticLongMethod(env, type, increment, x) + 1;
}

static void spin_in_handler(int signal) {
  for (volatile int i = 0; i < 20000; i++) {
  }
}

JNIEXPORT void JNICALL Java_Loops_startSignals(JNIEnv *env, jclass type) {
  struct sigaction action = {.sa_handler = spin_in_handler, .sa_flags = SA_RESTART};
  sigaction(SIGRTMIN + 3, &action, NULL);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN + 3};
  event._sigev_un._tid = syscall(SYS_gettid);
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  struct itimerspec period = {.it_value.tv_nsec = 20000, .it_interval.tv_nsec = 200000};
  timer_settime(timer, 0, &period, NULL);
}

JNIEXPORT void JNICALL Java_Loops_stopSignals(JNIEnv *env, jclass type) {
  timer_delete(timer);
}
