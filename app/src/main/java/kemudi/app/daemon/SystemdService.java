package kemudi.app.daemon;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.host.Layout;
import kemudi.model.host.Program;
import kemudi.node.runtime.Cgroups;

/// The daemon as a service of systemd, which starts it at boot and after a crash.
final class SystemdService {
  private final UnitFiles files;

  private SystemdService(UnitFiles files) {
    this.files = files;
  }

  /// Nothing where systemd does not run, the unit is the administrator's own, or the files are not
  /// the machine's.
  static Optional<SystemdService> find(Layout layout) throws IOException {
    UnitFiles files = new UnitFiles(Path.of("/"));
    return layout.run().equals(Layout.SYSTEM.run()) && Cgroups.systemdRuns() && !files.areForeign()
        ? Optional.of(new SystemdService(files))
        : Optional.empty();
  }

  /// Whether systemd, having started this process, now ends it because the machine is going off.
  static boolean isShuttingDown() {
    return System.getenv("INVOCATION_ID") != null
        && Program.of("systemctl", "is-system-running").run().output().strip().equals("stopping");
  }

  /// Starts the build that this command runs, and returns its process unless that has ended.
  Optional<ProcessHandle> start(List<String> java, DaemonFlags flags) throws IOException {
    files.write(java, flags);
    Program.of("systemctl", "daemon-reload").output();
    systemctl("start");
    return process();
  }

  Optional<ProcessHandle> process() {
    long pid = Long.parseLong(systemctl("show", "--value", "--property=MainPID").strip());
    return pid == 0 ? Optional.empty() : ProcessHandle.of(pid);
  }

  void enable() {
    systemctl("enable");
  }

  /// Begins to end the daemon, and calls off any restart.
  void beginStop() {
    if (files.exist()) {
      // It fails for a unit that systemd has yet to load, which then does not run either.
      var _ = Program.of("systemctl", "stop", "--no-block", UnitFiles.SERVICE).run();
    }
  }

  /// Keeps it from starting at boot, and leaves no file that `up` wrote.
  void remove() throws IOException {
    if (files.exist()) {
      systemctl("disable");
      var _ = Program.of("systemctl", "reset-failed", UnitFiles.SERVICE).run();
      files.delete();
      Program.of("systemctl", "daemon-reload").output();
    }
  }

  private static String systemctl(String... words) {
    List<String> command = new ArrayList<>(List.of("systemctl"));
    command.addAll(List.of(words));
    command.add(UnitFiles.SERVICE);
    return Program.of(command).output();
  }
}
