package kemudi.app.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import kemudi.app.backup.BackupReader;
import kemudi.app.backup.BackupWriter;
import kemudi.app.backup.Snapshot;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.machine.FileFailures;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    sortOptions = false,
    header = "Save objects, keys and images to one file, while the cluster runs.",
    description = {
      "Run it on a server. What volumes hold is not in the file. Whoever can read it has the cluster's keys and Secrets, unless it is encrypted.",
      ""
    },
    footer = {"", "On a fresh machine:", "  sudo kemudi restore FILE", "  sudo kemudi up"})
final class BackupCommand implements Action {
  @Parameters(paramLabel = "FILE", description = "Replaced only once the new one is whole.")
  Path file = Path.of("");

  @Option(names = "--encrypt", description = "Ask for a passphrase, and encrypt with it.")
  boolean encrypt;

  @Option(
      names = "--passphrase-file",
      paramLabel = "F",
      description = "Encrypt with the first line of F.")
  @Nullable Path passphraseFile;

  private final MachineFiles files;
  private final Terminal terminal;

  BackupCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    Path target = target();
    Preflight.requireRoot("backup");
    Optional<String> passphrase = passphrase();
    Layout layout = files.layout();
    Snapshot snapshot = takeSnapshot(layout);
    terminal.progress("Writing " + file);
    try {
      BackupWriter.write(target, snapshot, Optional.of(layout.data()), passphrase);
    } catch (IOException e) {
      throw new Problem(
          "backup-failed",
          "The backup was not written to " + file + ": " + FileFailures.reason(e),
          "Check that its folder is writable and has room. An older file of that name is as it was.",
          e);
    }
    terminal.print(
        file
            + " holds "
            + snapshot.dump().objects().size()
            + " objects, the keys and the images, in "
            + Math.ceilDiv(Files.size(target), 1 << 20)
            + " MiB. The contents of volumes are not in it.");
    if (passphrase.isEmpty()) {
      terminal.note("It is not encrypted: whoever reads it has the cluster's keys and Secrets.");
    }
    if (target.startsWith(layout.data().toRealPath())) {
      terminal.note("It lies in the data folder, which `kemudi reset` deletes: move it elsewhere.");
    }
  }

  /// The file is made by renaming, which would replace a link or a device.
  private Path target() throws IOException {
    Path folder = file.toAbsolutePath().getParent();
    if (file.toString().equals("-")
        || folder == null
        || (Files.exists(file) && !Files.isRegularFile(file))) {
      throw new Problem(
          "bad-backup-file",
          "\"" + file + "\" is not the name of a file",
          "Give one such as cluster.tar.gz.");
    }
    if (!Files.isDirectory(folder)) {
      throw new Problem(
          "bad-backup-file", "There is no folder " + folder, "Make it first, or mount its disk.");
    }
    return Files.exists(file)
        ? file.toRealPath()
        : folder.toRealPath().resolve(requireNonNull(file.getFileName()));
  }

  private Optional<String> passphrase() throws IOException {
    if (passphraseFile != null) {
      return Optional.of(Passphrase.from(passphraseFile));
    }
    return encrypt ? Optional.of(Passphrase.askForNew()) : Optional.empty();
  }

  private Snapshot takeSnapshot(Layout layout) throws IOException {
    Path handed =
        Path.of(
            new DaemonProcess(layout)
                .ask(Question.SNAPSHOT, "", terminal::progress)
                .string("file"));
    try {
      return BackupReader.snapshot(handed);
    } finally {
      Files.deleteIfExists(handed);
    }
  }
}
