package kemudi.server.store;

import java.util.SortedMap;

/// All that a store held at one revision, in the bytes that it keeps on disk.
///
/// @param newestSecret the latest revision of any Secret, whose bytes differ from one dump to the
///   next and so do not show a change
/// @param objects by key
/// @param claims the key of each claim's holder
public record Dump(
    long revision,
    long newestSecret,
    SortedMap<String, byte[]> objects,
    SortedMap<String, String> claims) {
  /// More writes than a cluster makes between a backup and its restore.
  private static final long JUMP = 1_000_000_000;

  /// Whether the object under a key is encrypted.
  public static boolean isSealed(String key) {
    return key.startsWith(Sealer.SEALED);
  }

  /// Where a store that is restored from this begins. Clients may have seen revisions after the
  /// dump's; they must be told to list again, and must never meet those numbers with other content.
  long restoredOrigin() {
    return revision + JUMP;
  }
}
