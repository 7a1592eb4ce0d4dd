"""The system calls that student code may make. Every other one fails with "Operation not permitted".

So there are no sockets, no new processes or programs, no signals, no ptrace, no links or folders, no change
to a file's mode, owner or times, and no use for root's capabilities.
"""

import errno
import os
import tempfile

ALLOWED = {
    "open files": "read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync",
    "paths": "stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64",
    "its own folder": "getcwd chdir unlink unlinkat rename renameat",
    "memory": "brk mmap munmap mremap mprotect madvise",
    "threads": "futex set_robust_list rseq sched_yield sched_getaffinity",
    "its own signals": "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer",
    "time": "clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep",
    "waiting": "poll ppoll select pselect6",
    "facts": "getpid getppid gettid getuid geteuid getgid getegid getrlimit uname sysinfo getrandom",
    "leaving": "exit exit_group",
}
_CLONE_THREAD = 0x10000
_FIOCLEX = 0x5451
_HARMLESS_FCNTL = (0, 1, 2, 3, 4, 1030)  # duplicate, and get or set flags; F_SETOWN could signal others


def compile_filter() -> bytes:
    """The filter as BPF. Compiling takes longer than a fork, so it is done once."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow_if(name: str, position: int, mask: int, value: int) -> None:
        rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(position, seccomp.MASKED_EQ, mask, value))

    for name in " ".join(ALLOWED.values()).split():
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # not every processor has every call
            rules.add_rule(seccomp.ALLOW, name)
    # Before version 3, Landlock lets a read-only open truncate the file.
    for name, flags in (("open", 1), ("openat", 2)):
        allow_if(name, flags, os.O_TRUNC, 0)
        allow_if(name, flags, os.O_ACCMODE, os.O_WRONLY)
        allow_if(name, flags, os.O_ACCMODE, os.O_RDWR)
    allow_if("clone", 0, _CLONE_THREAD, _CLONE_THREAD)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be read; libc falls back to clone
    allow_if("prlimit64", 2, 2**64 - 1, 0)  # read a limit, never set one
    allow_if("ioctl", 1, 2**32 - 1, _FIOCLEX)
    for command in _HARMLESS_FCNTL:
        allow_if("fcntl", 1, 2**32 - 1, command)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
