package kemudi.app.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import kemudi.app.backup.UpgradeSnapshots;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.machine.FileFailures;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.model.lifecycle.Problem;

/// Sees that the upgrade of a server can be undone. The old daemon writes the snapshot, so that it
/// is in a format which the old release reads.
final class WayBack {
  /// Short, since `stop` is also the cure for a daemon that hangs.
  private static final Duration PATIENCE_AT_STOP = Duration.ofSeconds(10);

  private final DaemonProcess daemon;
  private final Terminal terminal;

  WayBack(DaemonProcess daemon, Terminal terminal) {
    this.daemon = daemon;
    this.terminal = terminal;
  }

  /// Throws a [Problem] if no snapshot can be saved.
  void beforeUpgrade(Machine server) throws IOException {
    Path handed;
    try {
      handed = Path.of(daemon.ask(Question.SNAPSHOT, "", terminal::progress).string("file"));
    } catch (Problem e) {
      throw refusal("it gave no snapshot to go back to: " + e.what(), "Mend that", e);
    }
    UpgradeSnapshots snapshots = new UpgradeSnapshots(server.layout());
    try {
      announce(snapshots.keep(handed, Instant.now()));
    } catch (IOException e) {
      throw refusal(
          "its snapshot cannot be saved in " + snapshots.folder() + ": " + FileFailures.reason(e),
          "Make room",
          e);
    }
  }

  private static Problem refusal(String why, String cure, Exception cause) {
    return new Problem(
        "no-upgrade-snapshot",
        "The old build still runs, because " + why,
        cure + " and try again. To upgrade without one, run `kemudi stop` first.",
        cause);
  }

  /// A failure is only told: nothing may keep a daemon from being stopped.
  void beforeStop(MachineFiles files) {
    try {
      Optional<ProcessHandle> running = daemon.find();
      if (running.isPresent() && files.find().filter(m -> m.role().isServer()).isPresent()) {
        String build = DaemonProcess.buildOf(running.get());
        String handed =
            daemon.ask(Question.SNAPSHOT, "", terminal::progress, PATIENCE_AT_STOP).string("file");
        new UpgradeSnapshots(files.layout()).keepAtStop(Path.of(handed), build, Instant.now());
      }
    } catch (Problem e) {
      stopWithout(e.what());
    } catch (IOException e) {
      stopWithout(FileFailures.reason(e));
    }
  }

  private void stopWithout(String why) {
    terminal.note("Stopping without a snapshot, which an upgrade would need to be undone: " + why);
  }

  void beforeStart(Machine machine) throws IOException {
    new UpgradeSnapshots(machine.layout())
        .noteStartOf(DaemonProcess.buildOf(ProcessHandle.current()))
        .ifPresent(this::announce);
  }

  void afterStart(Machine machine) throws IOException {
    new UpgradeSnapshots(machine.layout()).forgetStop();
  }

  private void announce(Path snapshot) {
    terminal.note("The old build can restore the snapshot " + snapshot + ".");
  }
}
