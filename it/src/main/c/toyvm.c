/*
 * A toy runtime for x86-64. It generates two methods that have no unwind tables and no frame
 * pointers, and lists them in toy_methods.
 *
 * Truth: all time is in toy_run > Toy::outer > Toy::inner > toy_work.
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* A method's frame has frame_bytes from its second instruction until its last, which is a ret. */
struct method {
  uint64_t start, size, frame_bytes;
  const char *name;
};

/* Ends with a start of 0. */
struct method toy_methods[3];

static const unsigned char OUTER[] = {
    0x48, 0x83, 0xec, 24,    /* sub $24, %rsp */
    0xe8, 5, 0, 0, 0,        /* call inner, which follows */
    0x48, 0x83, 0xc4, 24,    /* add $24, %rsp */
    0xc3,                    /* ret */
};
static const unsigned char INNER[] = {
    0x48, 0x83, 0xec, 40,    /* sub $40, %rsp */
    0xff, 0xd7,              /* call *%rdi */
    0x48, 0x83, 0xc4, 40,    /* add $40, %rsp */
    0xc3,                    /* ret */
};

void toy_work(void) {
  for (volatile int i = 0; i < 10000000; i++) {
  }
}

void toy_run(void) {
  unsigned char *code =
      mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, OUTER, sizeof OUTER);
  memcpy(code + sizeof OUTER, INNER, sizeof INNER);
  toy_methods[1] = (struct method){(uintptr_t)code + sizeof OUTER, sizeof INNER, 40, "inner"};
  toy_methods[0] = (struct method){(uintptr_t)code, sizeof OUTER, 24, "outer"};
  puts("ready");
  fflush(stdout);
  for (;;) {
    ((void (*)(void (*)(void)))code)(toy_work);
  }
}
