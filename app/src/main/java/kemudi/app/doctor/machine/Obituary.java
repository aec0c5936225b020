package kemudi.app.doctor.machine;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import kemudi.app.daemon.Daemon;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.doctor.report.Finding;
import kemudi.app.machine.Machine;
import kemudi.model.host.Layout;

/// How a daemon that is not running came to its end, as its logs tell.
final class Obituary {
  private static final String START = "sudo kemudi up";

  private Obituary() {}

  static Finding of(Machine machine) {
    Layout layout = machine.layout();
    Path logFile = Daemon.logFile(layout);
    Instant started = written(DaemonProcess.pidFile(layout));
    List<String> log =
        written(logFile).isBefore(started) ? List.of() : lastRun(LogTail.of(logFile));
    Optional<String> failure = last(log, " Daemon: the start failed");
    if (failure.isPresent()) {
      return MachineCode.DAEMON_CRASHED.on(
          machine,
          "The daemon could not start. Its last words: " + LogTail.quote(failure.get()),
          "Mend that, and run `" + START + "`.");
    }
    Optional<String> farewell = last(log, " Daemon: stopped");
    // A reboot takes the pid file, and a daemon in the foreground writes no log file.
    if (farewell.isPresent() || started.equals(Instant.EPOCH) || log.isEmpty()) {
      return MachineCode.DAEMON_STOPPED.on(
          machine,
          "kemudi is not running on "
              + machine.name()
              + farewell
                  .map(line -> ": it was stopped at " + line.substring(0, line.indexOf(' ')))
                  .orElse("")
              + ".",
          START);
    }
    Path jvmLog = DaemonProcess.jvmLog(layout);
    List<String> jvm = written(jvmLog).isBefore(started) ? List.of() : LogTail.of(jvmLog);
    return MachineCode.DAEMON_CRASHED.on(
        machine,
        "The daemon ended without stopping: it crashed or was killed, as the kernel does when memory runs out. Its last words: "
            + LogTail.quote(last(jvm, "Error").orElse(log.getLast()))
            + ". The rest is in "
            + logFile
            + ".",
        START);
  }

  private static List<String> lastRun(List<String> log) {
    return log.subList(last(log, " Daemon: starting ").map(log::lastIndexOf).orElse(0), log.size());
  }

  private static Optional<String> last(List<String> lines, String words) {
    return lines.reversed().stream().filter(line -> line.contains(words)).findFirst();
  }

  private static Instant written(Path file) {
    return Instant.ofEpochMilli(file.toFile().lastModified());
  }
}
