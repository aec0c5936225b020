package kemudi.server;

import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Timers;
import kemudi.server.context.ServerConfig;
import kemudi.server.etcd.Etcd;
import kemudi.server.store.DurableStore;
import kemudi.server.store.EtcdStore;
import kemudi.server.store.Rotatable;
import kemudi.server.store.Sealer;
import kemudi.server.store.SqliteStore;
import kemudi.server.store.TransientStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The store that a server's configuration asks for: SQLite, etcd with this server's member, or
/// memory.
final class Storage implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(Storage.class);

  private final Lifecycle parts = new Lifecycle();
  private final @Nullable Etcd etcd;
  private final DurableStore store;
  private final Supplier<Optional<Rotatable>> secretKeys;
  private boolean etcdStarted;

  Storage(ServerConfig config, Timers timers, Vertx vertx) {
    Path data = config.layout().data();
    Path keys = data.resolve(Sealer.FILE);
    etcd = config.etcd().map(member -> new Etcd(config, member, timers, vertx)).orElse(null);
    if (config.embedded()) {
      store = new TransientStore(new Sealer(keys, timers));
      secretKeys = Optional::empty;
    } else if (etcd == null) {
      SqliteStore own =
          new SqliteStore(data.resolve(ControlPlane.DATABASE_FILE), new Sealer(keys, timers));
      store = own;
      secretKeys = () -> Optional.of(own.secretKeys());
    } else {
      byte[] first = etcd.secretFor("the first key for Secrets");
      EtcdStore shared =
          new EtcdStore(etcd.client(), new Sealer(keys, timers, () -> first), etcd.folder());
      store = shared;
      secretKeys = () -> Optional.of(shared.secretKeys());
    }
  }

  DurableStore store() {
    return store;
  }

  Optional<Etcd> etcd() {
    return Optional.ofNullable(etcd);
  }

  /// Once started. A store in memory encrypts nothing.
  Optional<Rotatable> secretKeys() {
    return secretKeys.get();
  }

  /// Returns whether the store can be opened, as soon as it can or the time is up.
  boolean awaitReachable(Duration patience) {
    if (etcd != null && !etcdStarted) {
      etcdStarted = true;
      parts.start(etcd);
    }
    return etcd == null || etcd.awaitMajority(patience);
  }

  @Override
  public void start() {
    while (!awaitReachable(Duration.ofMinutes(1))) {
      LOG.warn("waiting for a majority of the servers");
    }
    parts.start(store);
  }

  @Override
  public void close() {
    parts.close();
  }
}
