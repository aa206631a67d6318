/* The native half of Mixed.java. Build it with -O1, which makes no tail calls. */
#include <jni.h>

long without_tables(long x);

/* Neither has unwind tables. The first keeps a frame pointer; the second uses it as a counter. */
#ifdef __aarch64__
__asm__(
    ".text\n"
    ".type junk_frame_pointer, %function\n"
    "junk_frame_pointer:\n"
    "  stp x29, x19, [sp, #-16]!\n"
    "  mov x29, #50000\n"
    "1:mul x0, x0, x0\n"
    "  subs x29, x29, #1\n"
    "  b.ne 1b\n"
    "  ldp x29, x19, [sp], #16\n"
    "  ret\n"
    ".size junk_frame_pointer, .-junk_frame_pointer\n"
    ".type without_tables, %function\n"
    "without_tables:\n"
    "  stp x29, x30, [sp, #-48]!\n"
    "  mov x29, sp\n"
    "  bl junk_frame_pointer\n"
    "  ldp x29, x30, [sp], #48\n"
    "  ret\n"
    ".size without_tables, .-without_tables\n");
#elif defined __i386__
__asm__(
    ".text\n"
    ".type junk_frame_pointer, @function\n"
    "junk_frame_pointer:\n"
    "  push %ebp\n"
    "  mov $100000, %ebp\n"
    "1:imul %eax, %eax\n"
    "  dec %ebp\n"
    "  jnz 1b\n"
    "  pop %ebp\n"
    "  ret\n"
    ".size junk_frame_pointer, .-junk_frame_pointer\n"
    ".type without_tables, @function\n"
    "without_tables:\n"
    "  push %ebp\n"
    "  mov %esp, %ebp\n"
    "  sub $24, %esp\n"
    "  call junk_frame_pointer\n"
    "  leave\n"
    "  ret\n"
    ".size without_tables, .-without_tables\n");
#else
__asm__(
    ".text\n"
    ".type junk_frame_pointer, @function\n"
    "junk_frame_pointer:\n"
    "  push %rbp\n"
    "  push %rbx\n"
    "  mov $100000, %ebp\n"
    "1:imul %rdi, %rdi\n"
    "  dec %ebp\n"
    "  jnz 1b\n"
    "  mov %rdi, %rax\n"
    "  pop %rbx\n"
    "  pop %rbp\n"
    "  ret\n"
    ".size junk_frame_pointer, .-junk_frame_pointer\n"
    ".type without_tables, @function\n"
    "without_tables:\n"
    "  push %rbp\n"
    "  mov %rsp, %rbp\n"
    "  sub $32, %rsp\n"
    "  call junk_frame_pointer\n"
    "  leave\n"
    "  ret\n"
    ".size without_tables, .-without_tables\n");
#endif

__attribute__((noinline)) static jlong relay(JNIEnv *env, jclass type, jlong x) {
  static jmethodID callback;
  if (!callback) {
    callback = (*env)->GetStaticMethodID(env, type, "callback", "(J)J");
  }
  return (*env)->CallStaticLongMethod(env, type, callback, x);
}

JNIEXPORT jlong JNICALL Java_Mixed_down(JNIEnv *env, jclass type, jlong x) {
  return relay(env, type, x) + 1;
}

JNIEXPORT jlong JNICALL Java_Mixed_spin(JNIEnv *env, jclass type, jlong x) {
  return without_tables(x) + 1;
}
