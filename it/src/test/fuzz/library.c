/* The library that is damaged. It needs no C library, and builds for any CPU. */
#define FUNCTION __attribute__((noipa))

extern int imported(int, void *);

int exported_data = 42;

FUNCTION static int large_frame(int x) {
  char buffer[5000];
  return imported(x, buffer) + imported(x + 1, 0) + exported_data;
}

FUNCTION static int varying_frame(int x) { return x < 3 ? x : imported(x, __builtin_alloca(x)) + 1; }

FUNCTION static double saves_floats(double x) { return imported(1, 0) * x + imported(2, 0); }

FUNCTION int outer(int x) { return large_frame(x) * varying_frame(x) + saves_floats(x); }

int weak_alias(int) __attribute__((weak, alias("outer")));
