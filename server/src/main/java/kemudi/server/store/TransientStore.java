package kemudi.server.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.json.JsonObject;
import kemudi.server.store.Store.Change;

/// The store of a server that nothing is to outlive, such as a test's: memory alone.
public final class TransientStore extends MemoryStore {
  private boolean open;

  /// The sealer serves only dumps.
  public TransientStore(Sealer sealer) {
    this(sealer, HISTORY_BYTES);
  }

  TransientStore(Sealer sealer, long historyBytes) {
    super(sealer, historyBytes);
    memory.restart(1, List.of()); // to a client, revision 0 means "any"
  }

  @Override
  public void restore(Dump dump) {
    long origin = dump.restoredOrigin();
    List<Entry> entries = new ArrayList<>();
    dump.objects()
        .forEach((key, value) -> entries.add(new Entry(key, origin, sealer.open(key, value))));
    memory.restart(origin, entries);
    claims.putAll(dump.claims());
  }

  @Override
  public void start() {
    synchronized (changing) {
      open = true;
    }
  }

  /// Memory is all there is.
  @Override
  public void barrier() {}

  @Override
  public Optional<Change> commit(Commit commit) {
    requireSound(commit);
    JsonObject object = commit.object();
    byte[] value = object == null ? null : Entry.encode(object);
    synchronized (changing) {
      if (!open) {
        throw closed();
      }
      if (!mayHappen(commit)) {
        return Optional.empty();
      }
      long revision = revision() + 1;
      Entry entry =
          value == null ? null : new Entry(commit.key(), revision, value, requireNonNull(object));
      commit.released().forEach(claims::remove);
      commit.taken().forEach(claim -> claims.put(claim, commit.key()));
      return Optional.of(memory.append(revision, commit.key(), entry, _ -> {}));
    }
  }

  private boolean mayHappen(Commit commit) {
    return isAt(commit.key(), commit.expected())
        && commit.guards().entrySet().stream()
            .allMatch(guard -> isAt(guard.getKey(), guard.getValue()))
        && commit.taken().stream().noneMatch(this::isClaimed);
  }

  private boolean isAt(String key, long revision) {
    Entry stored = get(key);
    return revision == (stored == null ? 0 : stored.revision());
  }

  @Override
  public void close() {
    synchronized (changing) {
      open = false;
    }
  }
}
