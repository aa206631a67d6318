/* Runs the toy runtime in the library that its argument names, or with none, only C code. */
#include <dlfcn.h>
#include <stdio.h>

void plain_work(void) {
  puts("ready");
  fflush(stdout);
  for (volatile int i = 0;; i++) {
  }
}

int main(int argc, char **argv) {
  void (*run)(void) = argc > 1 ? dlsym(dlopen(argv[1], RTLD_NOW), "toy_run") : plain_work;
  run();
  return 0;
}
