package kemudi.app.backup;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import kemudi.app.machine.FileFailures;
import kemudi.app.machine.Machine;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.Client;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Timers;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.store.Dump;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Saves a server's objects and keys as the `snapshot-` settings say.
public final class Snapshots implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);
  private static final String LOOK = "look";

  /// After a start, a change of settings or a failure.
  private static final Duration SOON = Duration.ofMinutes(5);

  private final Machine machine;
  private final Supplier<Dump> store;
  private final Timers timers;
  private final Informers informers;
  private final Informer<ConfigMap> settings;
  private final WorkQueue<String> queue;

  public Snapshots(Machine machine, Supplier<Dump> store, Client client, Timers timers) {
    this.machine = machine;
    this.store = store;
    this.timers = timers;
    this.informers = new Informers(client);
    this.settings = Settings.informer(informers);
    this.queue = new WorkQueue<>("snapshots", timers);
  }

  @Override
  public void start() {
    settings.onChange(_ -> lookSoon());
    informers.start();
    lookSoon();
    queue.serve(1, _ -> look());
  }

  private void lookSoon() {
    Duration every = Settings.current(settings).get(Setting.SNAPSHOT_EVERY);
    if (every.isPositive()) {
      queue.addAfter(LOOK, every.compareTo(SOON) < 0 ? every : SOON);
    }
  }

  /// Takes one now, apart from the schedule.
  public void writeTo(Path file) {
    try {
      BackupWriter.write(file, Snapshot.take(machine, store, timers.instant()));
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
  }

  private Next look() {
    try {
      return new SnapshotFolder(machine, store, timers).saveIfDue(Settings.current(settings));
    } catch (IOException e) {
      LOG.warn("no snapshot was saved: {}", FileFailures.problem(e).getMessage());
    } catch (Problem e) {
      LOG.warn("no snapshot was saved: {}", e.getMessage());
    }
    lookSoon();
    return Next.DONE;
  }

  @Override
  public void close() {
    queue.close();
    informers.close();
  }
}
