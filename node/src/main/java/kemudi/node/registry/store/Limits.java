package kemudi.node.registry.store;

import java.time.Duration;

/// What a store accepts.
///
/// @param reservedBytes free space that uploads leave alone, as the cluster's store shares the disk
/// @param uploads how many may be unfinished at once
/// @param patience how long a push may stand still before what it sent is garbage
public record Limits(long blobBytes, long reservedBytes, int uploads, Duration patience) {
  public static final Limits DEFAULT = new Limits(64L << 30, 512L << 20, 1000, Duration.ofHours(6));
}
