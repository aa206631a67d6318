/* The native half of Crash.java. Build it with -O1, which makes no tail calls. */
#include <jni.h>

__attribute__((noinline)) static int store_at(volatile int *address) {
  return *address = 1;
}

static int descend(int depth) {
  volatile int local = depth;
  return descend(depth + 1) + local;
}

JNIEXPORT jint JNICALL Java_Crash_overflow(JNIEnv *env, jclass type) {
  return descend(0) + 1;
}

JNIEXPORT jint JNICALL Java_Crash_poke(JNIEnv *env, jclass type, jlong address) {
  return store_at((int *)address) + 1;
}
