/*
 * The program of the cores in core/, which the kernel wrote. For each of the CPUs x86_64 and i686:
 *
 *   $CPU-linux-gnu-gcc -O1 -nostdlib -static -Wl,--build-id,-z,noseparate-code -o /tmp/$CPU crash.c
 *   cp /tmp/$CPU sysroot/tmp/
 *   env -i sh -c "ulimit -c unlimited; ulimit -s 32; exec env -i /tmp/$CPU an argument"
 */
int *volatile nowhere;

__attribute__((noipa)) static int inner(int x) { return *nowhere + x; }

__attribute__((noipa)) static int outer(int x) { return inner(x) * 2; }

void _start(void) {
  for (;;) outer(1);
}
