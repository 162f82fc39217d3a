"""The system calls that confined code may make. Any other fails with EPERM."""

import errno
import fcntl
import os
import termios
from typing import Any

from autograder.errors import GraderFault

HARMLESS = """
    read readv pread64 write writev close close_range dup dup2 dup3 lseek getdents64 getcwd
    chdir stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    mmap munmap mremap mprotect madvise brk mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    alarm setitimer
    poll ppoll select pselect6 recvfrom sendto
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom getrlimit
    exit exit_group
""".split()
# The CUDA driver's threads need these.
FOR_CUDA = ["ioctl", "eventfd2", "pipe2", "sched_get_priority_max", "sched_get_priority_min"]
# Landlock keeps those that take a path to the scratch folder.
FOR_WRITING = """
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    pwrite64 ftruncate fsync fdatasync sendfile umask
""".split()
# Landlock does not watch these, so they do nothing and succeed. Copying a file ends with one.
WITHOUT_EFFECT = ["chmod", "fchmod", "fchmodat"]
CLONE_THREAD = 0x10000


def build_filter(gpu: bool = False, writes: bool = False) -> Any:
    try:
        import pyseccomp as seccomp
    except RuntimeError as error:
        raise GraderFault(f"{error} (install libseccomp2 or libseccomp)") from None

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    rules.set_attr(seccomp.Attr.CTL_TSYNC, int(gpu))

    def allow(name: str, *arguments: Any, action: int = seccomp.ALLOW) -> None:
        # A call that this libseccomp does not know stays denied.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(action, name, *arguments)

    for name in HARMLESS + (FOR_CUDA if gpu else []):
        allow(name)
    # Threads, but no processes. clone3 hides its flags; on ENOSYS the C library uses clone.
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    # Older Landlock lets O_TRUNC empty a file that is only readable.
    writing = os.O_CREAT | os.O_TRUNC | (0 if gpu else os.O_WRONLY | os.O_RDWR)
    allow("open", seccomp.Arg(1, seccomp.MASKED_EQ, writing, 0))
    allow("openat", seccomp.Arg(2, seccomp.MASKED_EQ, writing, 0))
    if writes:
        for name in FOR_WRITING:
            allow(name)
        for name in WITHOUT_EFFECT:
            allow(name, action=seccomp.ERRNO(0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow("open", seccomp.Arg(1, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
            allow("openat", seccomp.Arg(2, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
        for command in (fcntl.F_GETLK, fcntl.F_SETLK):  # SQLite locks its file.
            allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    # Other commands can direct signals at another process.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for request in () if gpu else (termios.TCGETS, termios.FIOCLEX):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    return rules
