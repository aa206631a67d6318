/* lease FILE: says "ready" and holds a lease until its input ends. Others' opens wait for it. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>

int main(int count, char **arguments) {
  signal(SIGIO, SIG_IGN);
  int file = open(arguments[1], O_RDWR);
  if (fcntl(file, F_SETLEASE, F_WRLCK)) return 1;
  puts("ready");
  fflush(stdout);
  while (getchar() != EOF) {}
  return 0;
}
