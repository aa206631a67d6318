// Prints which of the given BPF objects still exist. Each argument is as in "prog_id:12", with the
// name that /proc/PID/fdinfo has for its kind.
#include <linux/bpf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int count, char **arguments) {
  for (int i = 1; i < count; i++) {
    char kind = arguments[i][0];
    int command = kind == 'p'   ? BPF_PROG_GET_FD_BY_ID
                  : kind == 'm' ? BPF_MAP_GET_FD_BY_ID
                                : BPF_LINK_GET_FD_BY_ID;
    union bpf_attr attr = {.start_id = atoi(strchr(arguments[i], ':') + 1)};
    if (syscall(SYS_bpf, command, &attr, sizeof attr) >= 0) puts(arguments[i]);
  }
  return 0;
}
