package kemudi.app.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.login.Kubeconfig;
import kemudi.app.login.PushLogin;
import kemudi.app.login.RegistryCredential;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Ports;
import kemudi.node.registry.client.Images;
import kemudi.node.registry.client.RegistryClient;
import kemudi.node.registry.client.StoredImage;
import kemudi.node.registry.store.Collected;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "image",
    synopsisSubcommandLabel = "COMMAND",
    header = "Look after the images in the cluster's registry.",
    description = {"Run these on a server.", ""})
final class ImageCommand implements Action {
  @Spec @Nullable CommandSpec spec;

  private final MachineFiles files;
  private final Terminal terminal;

  ImageCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Override
  public void run() {
    throw new ParameterException(
        requireNonNull(spec).commandLine(), "Say which: ls, import, rm, gc or login");
  }

  @Command(name = "ls", aliases = "list", header = "List the images, by the names that pods use.")
  void list(@Mixin Output output) throws IOException {
    List<StoredImage> images = withRegistry(registry -> new Images(registry).list());
    if (output.isJson()) {
      terminal.print(
          JsonObject.of("images", JsonArray.from(images, ImageCommand::json)).toString());
      return;
    }
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("IMAGE", "DIGEST", "SIZE", "PLATFORMS")));
    images.forEach(
        image ->
            rows.add(
                List.of(
                    image.name().toString(),
                    image.digest().hex().substring(0, 12),
                    size(image.bytes()),
                    String.join(",", image.platforms()).replaceAll("\\p{Cntrl}", "?"))));
    terminal.table(rows);
  }

  private static JsonObject json(StoredImage image) {
    return JsonObject.of("name", image.name().toString())
        .with("digest", image.digest().toString())
        .with("bytes", image.bytes())
        .with("platforms", JsonArray.ofStrings(image.platforms()));
  }

  @Command(
      name = "import",
      header = "Add the images of a `docker save` or OCI archive.",
      description = {"Every node can then run them under those names, also with no way out.", ""},
      footer = {"", "Example:", "  docker save nginx:1.27 | sudo kemudi image import -"})
  void importArchive(
      @Parameters(
              index = "0",
              paramLabel = "FILE",
              description = "A tar file, plain or gzipped, or - for standard input.")
          Path file,
      @Parameters(
              index = "1",
              arity = "0..1",
              paramLabel = "NAME",
              description = "A name such as web:1. Default: the names in the archive.")
          @Nullable String name)
      throws IOException {
    Kubeconfig admin = administrator();
    // An archive's index may come last, so a pipe or other stream is first put where it can be read
    // twice.
    boolean piped = file.toString().equals("-");
    boolean copied =
        piped || (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file));
    Path archive =
        copied ? Files.createTempFile(machine().layout().data(), "import-", ".tar") : file;
    try {
      if (copied) {
        archive.toFile().deleteOnExit();
        try (InputStream in = piped ? System.in : Files.newInputStream(file);
            OutputStream out = Files.newOutputStream(archive)) {
          in.transferTo(out);
        }
      }
      withRegistry(
              admin,
              registry -> new Images(registry).importArchive(archive, Optional.ofNullable(name)))
          .forEach(image -> terminal.print(image.toString()));
    } finally {
      if (copied) {
        Files.deleteIfExists(archive);
      }
    }
  }

  @Command(
      name = "rm",
      header = "Remove images.",
      description = {"Their space comes back at the next `gc`, which also runs every hour.", ""})
  void remove(
      @Parameters(arity = "1..*", paramLabel = "IMAGE", description = "A name as `ls` shows it.")
          List<String> names)
      throws IOException {
    withRegistry(
        registry -> {
          for (String name : names) {
            new Images(registry).remove(name);
            terminal.print("Removed " + name);
          }
          return names;
        });
  }

  @Command(name = "gc", header = "Free the space that no image needs.")
  void collect(
      @Option(
              names = "--untagged",
              description =
                  "Also remove images that have no tag, unless a pod or workload uses them.")
          boolean untagged,
      @Mixin Output output)
      throws IOException {
    Collected done =
        withRegistry(
            registry -> untagged ? registry.collectUntagged(Set.of()) : registry.collectGarbage());
    if (output.isJson()) {
      terminal.print(done.json().toString());
    } else {
      terminal.print(
          "Freed "
              + size(done.freedBytes())
              + "."
              + (done.sparedBytes() == 0
                  ? ""
                  : " Another "
                      + size(done.sparedBytes())
                      + " is kept for now, for pushes that may need it."));
    }
  }

  @Command(
      name = "login",
      header = "Let a laptop or a CI runner push to one namespace.",
      description = {
        "Prints a shell script to run there, which trusts the cluster's authority and logs in.",
        "With -o json it prints the same facts as data. Keep either as you would a password.",
        ""
      },
      footer = {
        "",
        "Example:",
        "  ssh server sudo kemudi image login -n team --name laptop | sh",
        "  sudo kemudi image login -n team --name laptop --revoke"
      })
  void login(
      @Option(
              names = {"-n", "--namespace"},
              paramLabel = "NAMESPACE",
              defaultValue = "default",
              description = "Whose images it may push and pull. Default: default.")
          String namespace,
      @Option(
              names = "--name",
              paramLabel = "N",
              defaultValue = "pusher",
              description = "Tells this login from the namespace's others. Default: pusher.")
          String name,
      @Option(names = "--revoke", description = "End the login instead.") boolean revoke,
      @Mixin Output output)
      throws IOException {
    PushLogin login = new PushLogin(namespace, name);
    Kubeconfig admin = administrator();
    try (EventLoops loops = new EventLoops();
        RemoteClient client =
            new RemoteClient(
                loops.vertx(), URI.create(admin.server()), admin.identity(), "kemudi")) {
      if (revoke) {
        login.revoke(client);
        terminal.print(
            "The login " + name + " of namespace " + namespace + " ends within 10 seconds.");
      } else {
        RegistryCredential credential =
            login.grant(
                client,
                URI.create(
                            new DaemonProcess(files.layout())
                                .ask(Question.STATUS, "", terminal::progress)
                                .string("api"))
                        .getHost()
                    + ":"
                    + Ports.REGISTRY,
                admin.identity().authority());
        terminal.print(output.isJson() ? credential.json().toString() : credential.script());
      }
    }
  }

  private Machine machine() throws IOException {
    return files
        .find()
        .orElseThrow(
            () ->
                new Problem(
                    "not-set-up", "This machine has never been started", "Run `kemudi up`."));
  }

  private Kubeconfig administrator() throws IOException {
    Preflight.requireRoot("image");
    Path file = Kubeconfig.adminFile(machine().layout());
    if (!Files.exists(file)) {
      throw new Problem(
          "not-a-server", "This machine is not a server", "Run `kemudi image` on one.");
    }
    return Kubeconfig.read(file);
  }

  private <T> T withRegistry(Function<RegistryClient, T> work) throws IOException {
    return withRegistry(administrator(), work);
  }

  /// By the API's port, which is there whatever has become of port 5000.
  private static <T> T withRegistry(Kubeconfig admin, Function<RegistryClient, T> work) {
    try (EventLoops loops = new EventLoops();
        RegistryClient registry =
            new RegistryClient(
                HttpCaller.secure(loops.vertx(), admin.identity()),
                URI.create(admin.server()),
                "")) {
      return work.apply(registry);
    }
  }

  private static String size(long bytes) {
    int step = Math.min(4, (63 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
    return step == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %siB", bytes / Math.pow(1024, step), "KMGT".charAt(step - 1));
  }
}
