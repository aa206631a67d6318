/* The native half of Steady.java. */
#define _GNU_SOURCE
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

/* Larger than perf's stack copy, so that a suspension lasts some hundred microseconds. */
enum { FRAME_BYTES = 512 << 10, SIGNALS = 200 };

static atomic_long missing;

static void count(int number) { missing--; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *unused) {
  signal(SIGRTMIN, count);
  return JNI_VERSION_1_8;
}

/* A signal that a thread sends to itself is handled before the call returns. */
JNIEXPORT jlong JNICALL Java_Steady_mixUnderSignals(JNIEnv *env, jclass type, jlong seed) {
  volatile unsigned char frame[FRAME_BYTES];
  for (int at = FRAME_BYTES - 1; at >= 0; at -= 1024) frame[at] = at >> 10;
  unsigned long hash = seed;
  double sum = 0;
  for (int i = 0; i < SIGNALS; i++) {
    missing += pthread_kill(pthread_self(), SIGRTMIN) == 0;
    hash = hash * 31 + frame[FRAME_BYTES - 1 - 1024 * i];
    sum += 1.0 / (1 + (hash & 0xffff));
  }
  return hash ^ (unsigned long) (sum * 1e15);
}

JNIEXPORT jlong JNICALL Java_Steady_lostSignals(JNIEnv *env, jclass type) { return missing; }
