package kemudi.app.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.login.Kubeconfig;
import kemudi.app.login.Logins;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.OwnFolders;
import kemudi.app.machine.Preflight;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Problem;
import kemudi.model.storage.FolderOrder;
import kemudi.node.registry.depot.LocalDepot;
import kemudi.server.etcd.Etcd;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "reset",
    header = "Do what `down` does, and delete all data.",
    description = {
      "Objects, images, volumes, keys and logs go, and so do the logins that `up` added. In a --data-dir only the folder kemudi-data is deleted. One of several servers first leaves the others, who keep the cluster.",
      ""
    })
final class ResetCommand implements Action {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask first.")
  boolean yes;

  private final MachineFiles files;
  private final Terminal terminal;

  ResetCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    Preflight.requireRoot("reset");
    Layout layout = files.layout();
    listVolumes(FolderOrder.home(layout));
    if (!yes && !terminal.confirm("Delete this cluster and everything in " + layout.data() + "?")) {
      throw new Problem(
          "not-confirmed",
          "Nothing was changed, because `reset` deletes the cluster and everything in "
              + layout.data(),
          "To agree, run `kemudi reset --yes`.");
    }
    try (var _ = new DaemonProcess(layout).takeTurn(terminal::progress)) {
      leaveOtherServers(layout);
      DownCommand.takeDown(files, terminal);
      terminal.progress("Deleting " + layout.data());
      new Logins(layout, terminal::note).removeAll();
      for (Path folder : List.of(layout.data(), layout.logs())) {
        OwnFolders.delete(folder);
      }
      Files.deleteIfExists(Kubeconfig.adminFile(layout));
      Files.deleteIfExists(Logins.homesFile(layout));
      files.forget();
      OwnFolders.delete(layout.run());
    }
    terminal.print("kemudi is reset.");
  }

  /// A server that just vanished would go on counting towards the majority that the others need.
  private void leaveOtherServers(Layout layout) throws IOException {
    if (Etcd.hasServed(layout)) {
      AtomicBoolean begun = new AtomicBoolean();
      try {
        new DaemonProcess(layout)
            .ask(
                Question.LEAVE,
                "",
                step -> {
                  begun.set(true);
                  terminal.progress(step);
                });
      } catch (Problem e) {
        if (e.code().equals(LocalDepot.NOT_HANDED_OVER)) {
          throw e;
        } else if (begun.get() && e.code().startsWith("daemon-")) {
          throw new Problem(
              LocalDepot.NOT_HANDED_OVER,
              "The other servers have not confirmed yet that they hold every image, so nothing was deleted",
              "This server leaves once they have: run `kemudi reset` again. To give such images up, run `kemudi stop` first.",
              e);
        } else if (!e.code().equals(Etcd.REMOVED)) {
          terminal.note(
              e.what()
                  + ". If the cluster has other servers, they still count this one: run `kubectl delete node` for it on one of them.");
        }
      }
    }
  }

  private void listVolumes(Path home) throws IOException {
    if (Files.isDirectory(home)) {
      try (Stream<Path> volumes = Files.list(home)) {
        volumes.sorted().forEach(volume -> terminal.note("This deletes the volume " + volume));
      }
    }
  }
}
