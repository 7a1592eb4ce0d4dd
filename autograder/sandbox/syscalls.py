"""The system calls that student code may make. Every other one is "Operation not permitted".

So there is no network, no new process or program, no signal to others, no ptrace, no link, no
change to a file's mode, owner or times, and no use for root's capabilities.
"""

import errno
import os
import socket
import tempfile

ALLOWED = {
    "open files": "read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate",
    "small databases": "fsync fdatasync flock",
    "paths": "stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat",
    "folders": "getdents64 getcwd chdir unlink unlinkat rename renameat rmdir",
    "memory": "brk mmap munmap mremap mprotect madvise msync",
    "threads": "futex set_robust_list rseq sched_yield sched_getaffinity",
    "its own signals": "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall",
    "timers": "alarm setitimer nanosleep clock_nanosleep",
    "time": "clock_gettime clock_getres gettimeofday time times getrusage",
    "waiting": "poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait",
    "talking to itself": "pipe pipe2 getsockname sendto recvfrom",
    "facts": "getpid getppid gettid getuid geteuid getgid getegid getrlimit uname sysinfo",
    "chance": "getrandom",
    "leaving": "exit exit_group",
}
# The server and its keepers need these too. Only the author's code runs while they are allowed.
FOR_FORKING = (
    "clone wait4 kill recvmsg getsockopt sched_setaffinity prctl prlimit64 symlink symlinkat "
    "capset chown fchownat setgroups setgid setuid"
)
_LANDLOCK = (444, 445, 446)  # by number, which is the same everywhere: older libseccomp lacks them
_CLONE_THREAD = 0x10000
_HARMLESS_IOCTL = (0x5451, 0x5421)  # FIOCLEX and FIONBIO
_HARMLESS_FCNTL = (0, 1, 2, 3, 4, 5, 6, 7, 1030)  # duplicates, flags and locks; never F_SETOWN


def compile_filter(for_forking: bool = False) -> bytes:
    """The filter as BPF. Compiling takes longer than a fork, so it is done once."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, int, int]) -> None:
        """Each condition is an argument's position, a mask, and what the masked value must be."""
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # processors differ
            tests = [seccomp.Arg(at, seccomp.MASKED_EQ, *test) for at, *test in conditions]
            rules.add_rule(seccomp.ALLOW, name, *tests)

    for name in " ".join(ALLOWED.values()).split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, (flags, os.O_TRUNC, 0))  # before version 3, Landlock lets a reader truncate
        allow(name, (flags, os.O_ACCMODE, os.O_WRONLY))
        allow(name, (flags, os.O_ACCMODE, os.O_RDWR))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        allow(name, (mode, 0o700, 0o700))  # or the folder could not be measured or emptied
    allow("umask", (0, 0o700, 0))
    allow("socketpair", (0, 2**32 - 1, socket.AF_UNIX), (1, 0xF, socket.SOCK_STREAM))
    for command in _HARMLESS_IOCTL:
        allow("ioctl", (1, 2**32 - 1, command))
    for command in _HARMLESS_FCNTL:
        allow("fcntl", (1, 2**32 - 1, command))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # flags unreadable: libc then uses clone
    rules.add_rule(seccomp.ERRNO(errno.ENOTSUP), "listxattr")  # so that copying a file goes on
    if for_forking:
        for name in FOR_FORKING.split():
            allow(name)
        for number in _LANDLOCK:
            rules.add_rule(seccomp.ALLOW, number)
    else:
        allow("clone", (0, _CLONE_THREAD, _CLONE_THREAD))
        allow("prlimit64", (2, 2**64 - 1, 0))  # read a limit, never set one
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
