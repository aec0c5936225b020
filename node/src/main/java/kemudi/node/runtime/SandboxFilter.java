package kemudi.node.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;

/// The seccomp profile of the process in a [SandboxImage], which only waits.
///
/// It allows a part of what the runtime's default profile does. runc compiles a profile anew for
/// each pod, and this one takes it far less time.
final class SandboxFilter {
  /// So that a program that asks for more falls back on what an older kernel has.
  private static final int ENOSYS = 38;

  /// Every `CLONE_NEW…` flag.
  private static final long NEW_NAMESPACES = 0x7e020000L;

  /// What runc does between loading the profile and starting the program, what the runtimes of Go
  /// and C need, and catatonit's own calls. Those that a CPU lacks are passed over.
  private static final String ALLOWED =
      """
      access arch_prctl brk capget capset chdir clock_gettime clock_nanosleep close close_range dup
      dup2 dup3 epoll_create1 epoll_ctl epoll_pwait epoll_wait eventfd2 execve exit exit_group
      faccessat faccessat2 fchown fcntl fstat fstatfs futex getcwd getdents64 getegid geteuid getgid
      getpgid getpgrp getpid getppid getrandom getrlimit gettid getuid ioctl kill lseek madvise mmap
      mprotect munmap nanosleep newfstatat open openat openat2 pause pipe2 poll ppoll prctl pread64
      prlimit64 read readlink readlinkat restart_syscall rseq rt_sigaction rt_sigprocmask
      rt_sigreturn rt_sigsuspend rt_sigtimedwait sched_getaffinity sched_yield set_robust_list
      set_tid_address setgid setgroups setpgid setresgid setresuid setrlimit setuid sigaltstack
      signalfd4 stat statfs statx tgkill uname wait4 waitid write writev
      """;

  private SandboxFilter() {}

  static Path file(Containerd containerd) {
    return containerd.state().resolve("sandbox-seccomp.json");
  }

  static void provide(Containerd containerd) {
    Path file = file(containerd);
    String text = profile().toString();
    try {
      // A runtime that already runs must be usable on a full disk.
      if (!Files.exists(file) || !Files.readString(file).equals(text)) {
        Files.createDirectories(containerd.state());
        SafeFiles.write(file, text);
      }
    } catch (IOException e) {
      throw new Problem(
          "sandbox-image",
          "Cannot write the sandbox's seccomp profile: " + e,
          "Check that " + containerd.state() + " has room.",
          e);
    }
  }

  private static JsonObject profile() {
    JsonObject onlyThreads =
        JsonObject.of("op", "SCMP_CMP_MASKED_EQ").with("index", 0).with("value", NEW_NAMESPACES);
    return JsonObject.of("defaultAction", "SCMP_ACT_ERRNO")
        .with("defaultErrnoRet", ENOSYS)
        .with(
            "syscalls",
            JsonArray.of(allow(ALLOWED), allow("clone").with("args", JsonArray.of(onlyThreads))));
  }

  private static JsonObject allow(String names) {
    return JsonObject.of("action", "SCMP_ACT_ALLOW")
        .with("names", JsonArray.ofStrings(List.of(names.strip().split("\\s+"))));
  }
}
