package kemudi.server.store;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Encrypts a database's Secrets anew, history included, in place: no revision changes. It shares
/// the log with the writer by the log's monitor.
record SqliteSealing(Path file, SqliteLog log, Sealer sealer) implements Rotatable {
  private static final Logger LOG = LoggerFactory.getLogger(SqliteSealing.class);

  /// Once the log has been read: finishes a migration or a rotation.
  void settle(boolean sawStale) throws SQLException {
    sealer.keep();
    log.markFormat();
    try {
      if (sawStale) {
        reseal();
      }
      log.scrub();
    } catch (SQLException e) { // as on a full disk, which must not keep the cluster down
      LOG.warn("old copies of Secrets stay in {} until the next start: {}", file, e.getMessage());
    }
  }

  @Override
  public List<SealingKey> keys() {
    return sealer.keys();
  }

  @Override
  public void rotate() {
    exclusively(
        () -> {
          sealer.change(sealer.withNewKey());
          reseal();
          log.scrub();
        });
  }

  @Override
  public void retire() {
    exclusively(
        () -> {
          if (sealer.keys().size() > 1) {
            reseal();
            log.scrub();
            sealer.change(sealer.set().currentAlone());
          }
        });
  }

  private void reseal() throws SQLException {
    log.rewrite(sealer::isStale, (key, stored) -> sealer.seal(key, sealer.open(key, stored)));
  }

  private void exclusively(SqliteLog.Work work) {
    synchronized (log) {
      try {
        work.run();
      } catch (SQLException e) {
        throw SqliteLog.explain(file, e);
      }
    }
  }
}
