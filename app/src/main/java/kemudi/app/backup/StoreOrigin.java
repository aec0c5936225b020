package kemudi.app.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kemudi.app.machine.FileFailures;
import kemudi.app.machine.Machine;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.StoreKind;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import kemudi.server.ControlPlane;
import kemudi.server.etcd.Etcd;
import kemudi.server.store.Dump;
import kemudi.server.store.DurableStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Where a starting server's objects come from: its store, a restore, or, only if the machine has
/// never had a cluster, nowhere.
public final class StoreOrigin {
  /// The folders of the two kinds of store, in the data folder.
  static final List<String> STORES = List.of("store", "etcd");

  /// In the folder that `restore` leaves.
  static final String OBJECTS = "objects.tar.gz";

  /// Made before a new cluster's keys, and deleted once its store has started. So a first start
  /// that was cut short is not taken for a cluster that has lost its store.
  private static final String FIRST_START = "first-start";

  private static final Logger LOG = LoggerFactory.getLogger(StoreOrigin.class);

  private final String name;
  private final Path data;
  private final Path restored;

  private StoreOrigin(Machine machine) {
    this.name = machine.name();
    this.data = machine.layout().data();
    this.restored = data.resolve(MachineFiles.RESTORED);
  }

  /// Call it before any key is made. Throws a [Problem] if a cluster was here and its store is
  /// gone.
  public static StoreOrigin establish(Machine machine) {
    StoreOrigin origin = new StoreOrigin(machine);
    try {
      origin.establish(machine.store());
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
    return origin;
  }

  private void establish(StoreKind kind) throws IOException {
    if (Files.exists(restored.resolve(OBJECTS))) {
      for (String store : STORES) { // only an earlier try at filling it can have made one
        SafeFiles.deleteTree(data.resolve(store));
      }
      return;
    }
    Path store = data.resolve(kind == StoreKind.ETCD ? "etcd" : ControlPlane.DATABASE_FILE);
    boolean hasStore =
        kind == StoreKind.ETCD
            ? Stream.of("etcd/data", Etcd.SEED_FILE)
                .anyMatch(part -> Files.exists(data.resolve(part)))
            : store.toFile().length() > 0;
    if (hasStore || Files.exists(data.resolve(FIRST_START))) {
      return;
    }
    if (Files.exists(data.resolve(Snapshot.KEYS).resolve(Snapshot.AUTHORITY))) {
      throw new Problem(
          "store-missing",
          "The keys in "
              + data
              + " show that a cluster was here, but its database "
              + store
              + " is missing or empty",
          DurableStore.HOW_TO_RESTORE
              + (kind == StoreKind.ETCD
                  ? " If other servers still run, instead delete this one's Node there, run `kemudi reset --yes` here, and join again."
                  : ""));
    }
    SafeFiles.write(data.resolve(FIRST_START), "");
  }

  /// Hands over the objects of a restore, if some are waiting, and then forgets them for good.
  public void fill(Consumer<Dump> store) {
    Path file = restored.resolve(OBJECTS);
    try {
      if (Files.exists(file)) {
        Snapshot snapshot = BackupReader.snapshot(file);
        store.accept(Succession.plan(snapshot, name));
        Files.delete(file);
        SafeFiles.sync(restored); // or a power cut could undo the writes that follow
        LOG.info("restored the objects that {} had at {}", snapshot.server(), snapshot.taken());
      }
      SafeFiles.deleteTree(restored);
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
  }

  /// From now on a missing store is a lost one.
  public void started() {
    try {
      if (Files.deleteIfExists(data.resolve(FIRST_START))) {
        SafeFiles.sync(data);
      }
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
  }
}
