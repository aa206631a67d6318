// Functions whose frames differ, to be compiled and never run.
#include <stdarg.h>

int other(int);
int takes(void *);
double real(double);
void fatal(int) __attribute__((noreturn));

int leaf(int a, int b) { return a * b + 1; }

int early_return(int a) { return a < 0 ? -1 : other(a) + 1; }

int tail_call(int a) { return other(other(a) + a); }

int indirect_tail_call(int (*f)(int), int a) { return f(other(a)); }

int many_registers(int a, int b, int c, int d) {
  int e = other(a), f = other(b), g = other(c), h = other(d), i = other(e);
  return other(f) + a * b + c * d + e * f + g * h + i;
}

double doubles(double a, double b) {
  double c = real(a), d = real(b);
  return real(c) * a + b * d + c;
}

int medium_frame(int a) {
  char room[400];
  return takes(room) + room[a];
}

int large_frame(int a) {
  char room[20000];
  return takes(room) + room[a];
}

int variable_frame(int a) {
  char room[a];
  return takes(room) + room[0];
}

int variadic(int first, ...) {
  va_list rest;
  va_start(rest, first);
  int result = takes(&rest) + va_arg(rest, int);
  va_end(rest);
  return result;
}

int may_not_return(int a) {
  int room[6];
  if (takes(room)) fatal(a);
  return room[2];
}

void never_returns(int a) {
  for (int room[3];; a++) {
    if (takes(room)) other(a);
  }
}

int loop(int *numbers, int count) {
  int sum = 0;
  while (count-- > 0 && numbers[count] != 7) sum += numbers[count] > 3 ? other(sum) : 2;
  return sum;
}

int by_case(int a) {
  switch (a) {
    case 0: return other(1) + 1;
    case 1: return other(5) * 7;
    case 2: return 3;
    case 3: return other(7) - 3;
    case 4: return other(4) << 2;
    default: return 0;
  }
}

static void clean(int *a) { other(*a); }

// With -fexceptions, its table has a personality routine.
int with_cleanup(int a) {
  int guard __attribute__((cleanup(clean))) = a;
  return takes(&guard) + 1;
}
