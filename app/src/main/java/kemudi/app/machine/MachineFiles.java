package kemudi.app.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;

/// Where a [Machine] is remembered: in its data folder, so that the two travel together, with a
/// pointer to that folder beside the administrator's kubeconfig.
public final class MachineFiles {
  private static final int FORMAT = 1;
  static final String RECORD = "machine.json";

  /// In the data folder, from `restore` until the first start after it.
  public static final String RESTORED = "restored";

  private static final String RESTORED_RANGES = "ranges.json";

  /// The folder that we make inside a `--data-dir`, so that `reset` can tell ours from the user's.
  private static final String OWN_FOLDER = "kemudi-data";

  private final Layout defaults;

  public MachineFiles(Layout defaults) {
    this.defaults = defaults;
  }

  /// Where this machine's files are, or by default would be.
  public Layout layout() {
    return read(pointer(), json -> defaults.withData(Path.of(json.string("data"))))
        .orElse(defaults);
  }

  public Optional<Machine> find() {
    Layout layout = layout();
    Optional<Machine> machine = find(layout);
    if (!layout.equals(defaults) && !hasContent(layout.data())) {
      throw new Problem(
          "data-missing",
          "This machine's data is no longer in " + layout.data(),
          "Mount its disk or put it back, or forget it with `kemudi reset --yes`.");
    }
    return machine;
  }

  private static Optional<Machine> find(Layout layout) {
    return read(layout.data().resolve(RECORD), json -> machine(json, layout));
  }

  /// The machine that a request leads to. It reads the host and changes nothing.
  public Machine plan(Request request) {
    return plan(request, Optional.empty());
  }

  public Machine plan(Request request, Optional<StoreKind> store) {
    Optional<Layout> asked = request.dataFolder().map(this::layoutIn);
    Optional<Machine> known = find().or(() -> asked.flatMap(MachineFiles::find));
    Optional<ClusterNetwork> restored = restoredRanges();
    if (known.isEmpty() && restored.isPresent()) {
      asked.ifPresent(layout -> MachinePlanner.keep("data folder", layout().data(), layout.data()));
      return MachinePlanner.storing(
          MachinePlanner.restored(
              request, layout(), HostNetwork.hostName(), restored.get(), HostNetwork.routes()),
          store,
          false);
    }
    if (known.isEmpty()) {
      asked.filter(layout -> !layout.equals(layout())).ifPresent(MachineFiles::requireUnused);
      return MachinePlanner.storing(
          MachinePlanner.first(
              request, asked.orElse(layout()), HostNetwork.hostName(), HostNetwork.routes()),
          store,
          false);
    }
    asked.ifPresent(
        layout -> MachinePlanner.keep("data folder", known.get().layout().data(), layout.data()));
    return MachinePlanner.storing(
        MachinePlanner.again(request, known.get()), store, restored.isEmpty());
  }

  private Optional<ClusterNetwork> restoredRanges() {
    return read(
        layout().data().resolve(RESTORED).resolve(RESTORED_RANGES),
        json -> ranges(ConfigFile.fromJson(json.object("config"))));
  }

  /// Notes a backup's ranges for the next `up`, in the folder that is to become [#RESTORED].
  public static void writeRestoredRanges(Path folder, ClusterNetwork network) throws IOException {
    write(
        folder.resolve(RESTORED_RANGES),
        JsonObject.of("config", ConfigFile.toJson(network, NodeChoices.NONE)));
  }

  /// Where a `restore` with this `--data-dir` puts the data. It changes nothing.
  public Layout planRestore(Optional<Path> dataFolder) {
    Layout asked = dataFolder.map(this::layoutIn).orElse(layout());
    if (!asked.equals(layout())) {
      if (Files.exists(pointer())) {
        MachinePlanner.keep("data folder", layout().data(), asked.data());
      }
      requireUnused(asked);
    }
    return asked;
  }

  /// Makes a data folder if need be, and remembers it as this machine's.
  public void pointTo(Layout layout) throws IOException {
    Files.createDirectories(layout.data());
    write(pointer(), JsonObject.of("data", layout.data().toString()));
  }

  /// The machine that a `join` leads to. It reads the host and changes nothing.
  public Machine planWorker(Request request) {
    Optional<Machine> known = find();
    if (known.filter(machine -> machine.role().isServer()).isPresent()
        || restoredRanges().isPresent()) {
      throw alreadyAServer();
    }
    return known
        .map(machine -> MachinePlanner.again(request, machine))
        .orElseGet(() -> MachinePlanner.worker(request, layout(), HostNetwork.hostName()));
  }

  /// The same for a `join` with a token for servers, which a server on etcd may repeat.
  public Machine planServer(Request request) {
    Optional<Machine> known = find();
    if (known.filter(machine -> !machine.role().isServer()).isPresent()) {
      throw new Problem(
          "already-a-worker",
          "This machine is a worker, and cannot become a server as it is",
          "Delete its Node with `kubectl delete node`, run `kemudi reset --yes` here, and join again.");
    }
    return known
        .filter(machine -> machine.store() == StoreKind.ETCD)
        .map(machine -> MachinePlanner.again(request, machine))
        .orElseGet(() -> planWorker(request));
  }

  /// Throws unless the machine is still as it was found.
  public void requireUnchanged(Optional<Machine> found) {
    if (!find().equals(found)) {
      throw new Problem(
          "changed-meanwhile",
          "Another kemudi command has set this machine up meanwhile",
          "See `kemudi status`.");
    }
  }

  public static Problem alreadyAServer() {
    return new Problem(
        "already-a-server",
        "This machine is the server of a cluster of its own",
        "Run `join` on the other machine, or delete this one's cluster first with `kemudi reset --yes`.");
  }

  /// `reset` deletes the whole data folder, so it must not be one that holds anything else.
  private static void requireUnused(Layout layout) {
    if (hasContent(layout.data())) {
      throw new Problem(
          "bad-data-dir",
          layout.data() + " holds files that are not kemudi's",
          "Move them away, or give another --data-dir.");
    }
    if (layout.data().startsWith(layout.run()) || layout.data().startsWith(layout.logs())) {
      throw new Problem(
          "bad-data-dir",
          layout.data() + " is inside a folder that kemudi empties",
          "Give another --data-dir.");
    }
  }

  private static boolean hasContent(Path folder) {
    String[] names = folder.toFile().list();
    return names != null && Stream.of(names).anyMatch(name -> !name.equals("lost+found"));
  }

  private Layout layoutIn(Path given) {
    Path folder = given.toAbsolutePath().normalize();
    boolean ours = folder.equals(defaults.data()) || folder.endsWith(OWN_FOLDER);
    return defaults.withData(ours ? folder : folder.resolve(OWN_FOLDER));
  }

  /// Makes the machine's folders and remembers it. Returns whether that is news.
  public boolean save(Machine machine) throws IOException {
    Layout layout = machine.layout();
    for (Path folder : List.of(layout.config(), layout.data(), layout.run(), layout.logs())) {
      Files.createDirectories(folder);
    }
    if (Files.exists(pointer()) && find(layout).equals(Optional.of(machine))) {
      return false;
    }
    Files.setPosixFilePermissions(
        layout.data(), java.nio.file.attribute.PosixFilePermissions.fromString("rwx--x--x"));
    write(
        layout.data().resolve(RECORD),
        JsonObject.of("role", machine.role().toString())
            .with("name", machine.name())
            .with("store", machine.store().toString())
            .with("nodeIp", machine.nodeIp().map(IpAddress::toString).orElse(""))
            .with("config", ConfigFile.toJson(machine.network(), machine.node())));
    write(pointer(), JsonObject.of("data", layout.data().toString()));
    return true;
  }

  /// False only if it is certain, so that a damaged record cannot keep `down` from cleaning up.
  public boolean mayHaveRunPods() {
    try {
      return find()
          .map(machine -> machine.role().runsPods())
          .orElseGet(() -> Files.exists(pointer()));
    } catch (Problem _) {
      return true;
    }
  }

  /// Deletes the pointer, and its folder unless people keep files of their own there.
  public void forget() throws IOException {
    Files.deleteIfExists(pointer());
    try {
      Files.deleteIfExists(defaults.config());
    } catch (java.nio.file.FileSystemException _) {
      // It is not empty, or it is a mount.
    }
  }

  private Path pointer() {
    return defaults.config().resolve("data-folder.json");
  }

  private static Machine machine(JsonObject json, Layout layout) {
    Config config = ConfigFile.fromJson(json.object("config"));
    return new Machine(
        Role.named(json.string("role")),
        json.string("name"),
        layout,
        ranges(config),
        IpAddress.tryParse(json.string("nodeIp")),
        config.node(),
        StoreKind.named(json.string("store")));
  }

  private static ClusterNetwork ranges(Config config) {
    return new ClusterNetwork(
        config.podRange().orElseThrow(),
        config.serviceRange().orElseThrow(),
        config.domain().orElseThrow());
  }

  private static void write(Path file, JsonObject json) throws IOException {
    SafeFiles.write(file, json.with("format", FORMAT) + "\n");
  }

  private static <T> Optional<T> read(Path file, Function<JsonObject, T> parser) {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      JsonObject json = JsonReader.readObject(Files.readAllBytes(file));
      if (json.integer("format") > FORMAT) {
        throw new Problem(
            "newer-format",
            file
                + " has format "
                + json.integer("format")
                + ", and this release reads only "
                + FORMAT,
            "Run the newer release that wrote it.");
      }
      if (json.integer("format") != FORMAT) {
        throw new MalformedException("it has no format");
      }
      return Optional.of(parser.apply(json));
    } catch (MalformedException | IllegalArgumentException | NoSuchElementException e) {
      throw new Problem(
          "damaged-file",
          file + " is damaged: " + e.getMessage(),
          "Put it back from a backup, or delete it and run `kemudi up` with the options of the first start.",
          e);
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
  }
}
