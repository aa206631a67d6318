package dev.jfathom.linux.sys;

import java.util.HashMap;
import java.util.Map;

/** The names of the system calls in which threads wait, by their x86-64 numbers. */
public final class SyscallNames {
  private static final Map<Long, String> NAMES =
      table(
          """
          0 read 1 write 2 open 3 close 4 stat 5 fstat 6 lstat 7 poll 9 mmap 10 mprotect 11 munmap
          16 ioctl 17 pread64 18 pwrite64 19 readv 20 writev 23 select 26 msync 28 madvise 34 pause
          35 nanosleep 40 sendfile 42 connect 43 accept 44 sendto 45 recvfrom 46 sendmsg 47 recvmsg
          56 clone 58 vfork 59 execve 61 wait4 65 semop 70 msgrcv 72 fcntl 73 flock 74 fsync
          75 fdatasync 77 ftruncate 82 rename 87 unlink 128 rt_sigtimedwait 130 rt_sigsuspend
          202 futex 208 io_getevents 217 getdents64 219 restart_syscall 220 semtimedop
          230 clock_nanosleep 232 epoll_wait 247 waitid 257 openat 262 newfstatat 270 pselect6
          271 ppoll 275 splice 281 epoll_pwait 285 fallocate 288 accept4 295 preadv 296 pwritev
          299 recvmmsg 307 sendmmsg 318 getrandom 326 copy_file_range 332 statx 426 io_uring_enter
          435 clone3 441 epoll_pwait2 449 futex_waitv
          """);

  private SyscallNames() {}

  /** Such as {@code sys_futex}; {@code sys_123} for a call that is not known. */
  public static String of(long number) {
    String name = NAMES.get(number);
    return name == null ? "sys_" + number : name;
  }

  private static Map<Long, String> table(String pairs) {
    Map<Long, String> names = new HashMap<>();
    String[] words = pairs.split("\\s", -1);
    for (int i = 0; i + 1 < words.length; i += 2) {
      names.put(Long.valueOf(words[i]), "sys_" + words[i + 1]);
    }
    return names;
  }
}
