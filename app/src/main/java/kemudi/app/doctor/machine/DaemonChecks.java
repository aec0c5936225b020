package kemudi.app.doctor.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import kemudi.app.daemon.Daemon;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.doctor.nodes.NodeCode;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.machine.Machine;
import kemudi.app.machine.Preflight;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.node.runtime.Containerd;

/// The checks of a daemon that is running, and of the runtime that it keeps.
record DaemonChecks(Machine machine, ProcessHandle process) {
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  /// Whether the daemon answers, and what troubles it.
  ///
  /// @param ask false for a worker that is cut off, which would take long to say just that
  Verdict daemon(boolean ask) throws IOException {
    if (Files.readString(Path.of("/proc/" + process.pid() + "/stat")).matches("(?s).*\\) T .*")) {
      return Verdict.broken(
          MachineCode.DAEMON_SILENT.on(
              machine,
              "The daemon has been paused by a signal.",
              "sudo kill -CONT " + process.pid()));
    }
    Verdict running = new Verdict.Sound("runs as pid " + process.pid());
    if (!ask) {
      return running;
    }
    try {
      return trouble(
              new DaemonProcess(machine.layout()).ask(Question.STATUS, "", _ -> {}, PATIENCE))
          .map(Verdict::broken)
          .orElse(running);
    } catch (Problem e) {
      return process
              .info()
              .startInstant()
              .filter(start -> start.plusSeconds(30).isAfter(Instant.now()))
              .isPresent()
          ? new Verdict.Underway("it is starting")
          : Verdict.broken(MachineCode.DAEMON_SILENT.on(machine, e));
    }
  }

  private Optional<Finding> trouble(JsonObject status) {
    String log = Daemon.logFile(machine.layout()).toString();
    if (!status.string("trouble").isEmpty()) {
      return Optional.of(
          machine.role().isServer()
              ? MachineCode.STORE_UNAVAILABLE.on(
                  machine, status.string("trouble"), "Run `kemudi doctor` on the other servers.")
              : MachineCode.WORKER_CUT_OFF.on(
                  machine, status.string("trouble"), "If that lasts, see " + log + "."));
    }
    return status.array("nodes").objects().stream()
        .filter(node -> node.string("name").equals(machine.name()) && !node.isTrue("ready"))
        .findFirst()
        .map(
            node ->
                NodeCode.NODE_NOT_READY.at(
                    MachineCode.suspect(machine),
                    "The daemon runs, but its node is not ready: " + node.string("reason"),
                    "See " + log + "."));
  }

  Verdict runtime() {
    if (!machine.role().runsPods()) {
      return new Verdict.Skipped("it runs no pods");
    }
    Containerd own = new Containerd(machine.layout());
    Path socket = machine.node().runtimeSocket().orElse(own.socket());
    if (Preflight.answers(socket)) {
      return new Verdict.Sound("listens at " + socket);
    }
    String cause = "No container runtime listens at " + socket + ".";
    return Verdict.broken(
        machine.node().runtimeSocket().isPresent()
            ? MachineCode.RUNTIME_DOWN.on(machine, cause, "Start that runtime.")
            : MachineCode.RUNTIME_DOWN.on(
                machine,
                cause
                    + LogTail.of(own.log()).reversed().stream()
                        .findFirst()
                        .map(line -> " Its last words: " + LogTail.quote(line))
                        .orElse(""),
                "The daemon keeps starting containerd. See why it ends in " + own.log() + "."));
  }
}
