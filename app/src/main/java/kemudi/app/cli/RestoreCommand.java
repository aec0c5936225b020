package kemudi.app.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import kemudi.app.backup.BackupReader;
import kemudi.app.backup.Restore;
import kemudi.app.backup.Snapshot;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    sortOptions = false,
    header = "Put a backup or a snapshot on this machine, for `up` to start.",
    description = {
      "The machine may have another name and address, and `up` may choose either store. The whole file is checked before anything is changed.",
      ""
    })
final class RestoreCommand implements Action {
  @Parameters(paramLabel = "FILE", description = "From `kemudi backup`, or a snapshot.")
  Path file = Path.of("");

  @Option(
      names = "--replace",
      description =
          "On a stopped server: set its objects and keys aside, and its images if the file has some. Volumes stay.")
  boolean replace;

  @Option(
      names = "--passphrase-file",
      paramLabel = "F",
      description = "Decrypt with the first line of F, instead of asking.")
  @Nullable Path passphraseFile;

  @Option(
      names = "--data-dir",
      paramLabel = "D",
      description = "Keep data in D/kemudi-data instead of /var/lib/kemudi.")
  @Nullable Path dataDir;

  private final MachineFiles files;
  private final Terminal terminal;
  private @Nullable String passphrase;

  RestoreCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new Problem(
          "bad-backup-file",
          "There is no file " + file,
          "Give a file that `kemudi backup` made, or a snapshot. It is read twice, so a pipe will not do.");
    }
    Preflight.requireRoot("restore");
    Layout layout = files.planRestore(Optional.ofNullable(dataDir));
    requireVacant(layout);
    passphrase = passphraseFile == null ? null : Passphrase.from(passphraseFile);
    Restore restore = new Restore(new BackupReader(file, this::passphrase));
    Snapshot snapshot = restore.snapshot();
    requireSameRanges(snapshot);
    try (var _ = new DaemonProcess(layout).takeTurn(terminal::progress)) {
      requireVacant(layout);
      terminal.progress("Restoring " + file);
      restore
          .into(layout.data(), Instant.now())
          .ifPresent(
              aside -> terminal.note("What was here is now in " + aside + ", for you to delete."));
      files.pointTo(layout);
    }
    terminal.note(
        restore.hasImages()
            ? "The contents of volumes are not in a backup."
            : "Images and the contents of volumes are not in a snapshot.");
    terminal.print(
        "Restored the "
            + snapshot.dump().objects().size()
            + " objects that "
            + snapshot.server()
            + " had at "
            + snapshot.taken().truncatedTo(ChronoUnit.SECONDS)
            + ". See that the old servers are off, since workers will follow this one, then run `kemudi up`.");
  }

  private String passphrase() {
    if (passphrase == null) {
      passphrase = Passphrase.ask("Passphrase: ");
    }
    return passphrase;
  }

  private void requireVacant(Layout layout) throws IOException {
    Optional<Machine> known = files.find();
    if (known.filter(machine -> !machine.role().isServer()).isPresent()) {
      throw new Problem(
          "not-a-server",
          "This machine is a worker",
          "Restore on a fresh machine, or run `kemudi reset --yes` first.");
    }
    if (!replace && (known.isPresent() || Restore.isOccupied(layout.data()))) {
      throw new Problem(
          "not-fresh",
          "This machine already has a cluster, in " + layout.data(),
          "To set it aside, run `kemudi stop`, then this command with --replace.");
    }
    if (new DaemonProcess(layout).find().isPresent()) {
      throw new Problem(
          "already-running",
          "kemudi is running on this machine",
          "End it first with `kemudi stop`; pods keep serving.");
    }
  }

  private void requireSameRanges(Snapshot snapshot) {
    if (files.find().filter(machine -> !machine.network().equals(snapshot.network())).isPresent()) {
      throw new Problem(
          "other-ranges",
          file + " is of a cluster with other address ranges or another domain than this machine's",
          "Run `kemudi reset --yes` first, which also deletes this machine's volumes.");
    }
  }
}
