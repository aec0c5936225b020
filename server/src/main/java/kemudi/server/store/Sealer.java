package kemudi.server.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.Problem;

/// Encrypts Secrets on their way to the disk, with keys from one file. Memory holds them plain.
///
/// A missing file is made only once the store has been read without it, so a lost one is never
/// papered over with a new key.
public final class Sealer {
  /// In the data folder.
  public static final String FILE = "pki/secrets.keys";

  /// The start of the keys of the objects that are sealed.
  static final String SEALED = "secrets/";

  private final Path file;
  private final InstantSource clock;
  private volatile KeySet set;

  /// For a store that one server has to itself.
  public Sealer(Path file, InstantSource clock) {
    this(file, clock, SealingKey::randomBits);
  }

  /// For a shared store: servers that all lack the file must come to the same first key.
  public Sealer(Path file, InstantSource clock, Supplier<byte[]> firstKey) {
    this.file = file;
    this.clock = clock;
    this.set =
        isKept() ? read() : new KeySet(1, List.of(new SealingKey(firstKey.get(), clock.instant())));
  }

  private KeySet read() {
    try {
      return KeySet.of(JsonReader.readObject(Files.readAllBytes(file)));
    } catch (IOException e) {
      throw unusable("cannot be read: " + e);
    } catch (RuntimeException _) { // whose message could quote a key
      throw unusable("is damaged");
    }
  }

  /// Oldest first. The last one is in use.
  public List<SealingKey> keys() {
    return set.keys();
  }

  KeySet set() {
    return set;
  }

  KeySet withNewKey() {
    return set.plus(new SealingKey(SealingKey.randomBits(), clock.instant()));
  }

  boolean isKept() {
    return Files.exists(file);
  }

  /// Makes the file if there is none.
  synchronized void keep() {
    if (!isKept()) {
      change(set);
    }
  }

  /// A key is on disk before anything is sealed with it.
  synchronized void change(KeySet next) {
    try {
      SafeFiles.write(file, JsonWriter.bytes(next.json()), "rw-------");
    } catch (IOException e) {
      throw new Problem(
          "store-failed",
          "Cannot write " + file + ": " + e,
          "Check that its disk has room and is writable.",
          e);
    }
    set = next;
  }

  /// Takes over the keys that a server has announced, if they are newer.
  synchronized void adopt(byte[] handover) {
    KeySet next =
        set.after(handover).orElseThrow(() -> lacking("the key that the other servers now use"));
    if (next.generation() > set.generation()) {
      change(next);
    }
  }

  /// An object's bytes as they go to the disk.
  byte[] seal(String key, byte[] plain) {
    return key.startsWith(SEALED) ? set.current().seal(key, plain) : plain;
  }

  /// The reverse of [#seal]. What a release without encryption stored passes as it is.
  byte[] open(String key, byte[] stored) {
    Optional<String> id = SealingKey.idOf(stored);
    if (id.isEmpty()) {
      return stored;
    }
    return set.find(id.get())
        .orElseThrow(() -> lacking("the key " + id.get() + ", with which " + key + " is encrypted"))
        .open(key, stored)
        .orElseThrow(
            () ->
                new Problem(
                    "store-damaged",
                    "The stored form of " + key + " has been altered, and does not decrypt",
                    "Restore a backup."));
  }

  /// Whether stored bytes should be sealed and are not.
  static boolean isExposed(String key, byte[] stored) {
    return key.startsWith(SEALED) && SealingKey.idOf(stored).isEmpty();
  }

  /// Whether stored bytes should be sealed with the key in use and are not.
  boolean isStale(String key, byte[] stored) {
    return key.startsWith(SEALED)
        && !SealingKey.idOf(stored).equals(Optional.of(set.current().id()));
  }

  private Problem lacking(String what) {
    return unusable((isKept() ? "lacks " : "is missing. It held ") + what);
  }

  private Problem unusable(String why) {
    return new Problem(
        "secrets-key-missing",
        "Secrets cannot be decrypted: " + file + " " + why,
        "Copy that file from another server or from a backup, then run `kemudi up`. Nothing has been changed.");
  }
}
