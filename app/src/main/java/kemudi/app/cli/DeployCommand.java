package kemudi.app.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.deploy.App;
import kemudi.app.deploy.Deploying;
import kemudi.app.deploy.Source;
import kemudi.app.login.Kubeconfig;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.EventLoops;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.object.ObjectKey;
import kemudi.node.builds.BuildContainers;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "deploy",
    header = "Build and run a folder, a git URL or an image, and print its URL.",
    description = {"Run it on a server. Running it again rolls out what has changed.", ""},
    footer = {
      "",
      "Examples:",
      "  sudo kemudi deploy ./shop",
      "  sudo kemudi deploy https://example.com/shop.git#v2 --builder BUILDER",
      "  sudo kemudi deploy nginx:1.27 --name front"
    })
final class DeployCommand implements Action {
  @Parameters(
      paramLabel = "SOURCE",
      description = "A folder, a git URL (with #REF for a branch, tag or commit) or an image.")
  String source = "";

  @Option(
      names = "--name",
      paramLabel = "N",
      description = "Names the app's objects. Default: the last part of SOURCE.")
  @Nullable String name;

  @Option(
      names = "--builder",
      paramLabel = "IMAGE",
      description =
          "The source-to-image builder, for a source with no Dockerfile or Containerfile.")
  @Nullable String builder;

  @Option(
      names = "--port",
      paramLabel = "P",
      description = "Where the app listens. Default: the port that its image exposes.")
  @Nullable Integer port;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      description = "Where the app's objects go. Default: default.")
  String namespace = "default";

  @Option(
      names = {"-y", "--yes"},
      description = "Install buildah and git, if they are missing, without asking.")
  boolean yes;

  private final MachineFiles files;
  private final Terminal terminal;

  DeployCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() throws IOException {
    if (port != null && (port < 1 || port > 65535)) {
      throw new Problem(
          "bad-port", "There is no port " + port, "Give --port a number from 1 to 65535.");
    }
    Source parsed = Source.parse(source);
    App app = new App(new ObjectKey(namespace, name == null ? parsed.usualName() : name));
    Preflight.requireRoot("deploy");
    Machine machine =
        files
            .find()
            .orElseThrow(
                () ->
                    new Problem(
                        "not-set-up", "This machine has never been started", "Run `kemudi up`."));
    Path file = Kubeconfig.adminFile(machine.layout());
    if (!Files.exists(file)) {
      throw new Problem(
          "not-a-server", "This machine is not a server", "Run `kemudi deploy` on one.");
    }
    // A refusal ends nothing: another node may build, and one that cannot says what it lacks.
    if (!(parsed instanceof Source.Image) && machine.role().runsPods()) {
      Starter.offer(BuildContainers.TOOLS, yes, terminal);
    }
    Kubeconfig admin = Kubeconfig.read(file);
    JsonObject place =
        new DaemonProcess(files.layout()).ask(Question.READY, "", terminal::progress);
    try (EventLoops loops = new EventLoops();
        RemoteClient client =
            new RemoteClient(
                loops.vertx(), URI.create(admin.server()), admin.identity(), "kemudi")) {
      int nodePort =
          new Deploying(client, app, terminal::note)
              .deploy(
                  parsed,
                  Optional.ofNullable(builder),
                  Optional.ofNullable(port),
                  place.string("address"));
      terminal.print("http://" + place.string("publicHost") + ":" + nodePort);
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }
}
