/* The native half of Bare.java. Link it with musl's libc.a, and give it no unwind tables either. */
#include <jni.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { COUNT = 5000 };

static int compare(const void *one, const void *other) {
  return *(const int *)one - *(const int *)other;
}

JNIEXPORT void JNICALL Java_Bare_sort(JNIEnv *env, jclass type) {
  static int numbers[COUNT];
  for (int i = 0; i < COUNT; i++) numbers[i] = (numbers[i] + i * 7919) % 10007;
  qsort(numbers, COUNT, sizeof *numbers, compare);
  numbers[0]++;
}

/* Cannot be unwound: its code never returns, and a waiting thread's frame pointer is unknown. */
__attribute__((noipa)) static void never_returns(void) {
  syscall(SYS_write, STDOUT_FILENO, "ready\n", 6);
  for (;;) syscall(SYS_ppoll, NULL, 0, NULL, NULL);
}

JNIEXPORT void JNICALL Java_Bare_block(JNIEnv *env, jclass type) { never_returns(); }
