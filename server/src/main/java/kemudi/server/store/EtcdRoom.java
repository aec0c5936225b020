package kemudi.server.store;

import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps etcd from meeting a full disk, which would end it. So the disk counts as full a little
/// early: then the [Reserve] is given up, and only what needs no room is committed.
final class EtcdRoom {
  private static final Logger LOG = LoggerFactory.getLogger(EtcdRoom.class);

  /// etcd claims the space for its log 64 MB at a time.
  private static final long LEAST_FREE_BYTES = 80 << 20;

  private static final int RESERVE_MEBIBYTES = 128;

  private final Path folder;
  private final Reserve reserve;
  private boolean full;

  EtcdRoom(Path folder) {
    this.folder = folder;
    this.reserve = new Reserve(folder.resolve("reserve"), RESERVE_MEBIBYTES);
  }

  /// Looks at the disk again. The server's lease is a commit too, so that is done every few
  /// seconds.
  synchronized void require(boolean needsRoom) {
    boolean wasFull = full;
    if (reserve.freeBytes() < LEAST_FREE_BYTES) {
      reserve.release();
      full = true;
    } else if (reserve.take()) {
      full = false;
    }
    if (full && !wasFull) {
      LOG.error(reserve.refusal(folder).getMessage());
    } else if (wasFull && !full) {
      LOG.info("the disk of {} has room again", folder);
    }
    if (full && needsRoom) {
      throw reserve.refusal(folder);
    }
  }
}
