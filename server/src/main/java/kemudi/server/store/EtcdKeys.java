package kemudi.server.store;

import com.google.protobuf.ByteString;
import kemudi.server.etcd.Wire;
import org.jspecify.annotations.Nullable;

/// How objects and claims lie in etcd. A claim's value is the key of its holder.
final class EtcdKeys {
  /// Raise this, with a migration, whenever an older release could misread what is stored.
  static final int FORMAT = 2;

  static final String FORMAT_KEY = "format";

  /// Where the keys that encrypt Secrets are announced: see [EtcdSealing].
  static final String HANDOVER_KEY = "keys";

  /// What is added to etcd's revisions to make ours, if not 0. etcd's own cannot be moved forward,
  /// as a restore must.
  static final String SHIFT_KEY = "shift";

  static final String OBJECTS = "objects/";
  static final String CLAIMS = "claims/";

  private EtcdKeys() {}

  /// Marks an empty store with the format.
  static Wire.Txn marking() {
    return Wire.Txn.newBuilder()
        .addCompare(isAt(FORMAT_KEY, 0))
        .addSuccess(put(FORMAT_KEY, ByteString.copyFromUtf8(Integer.toString(FORMAT))))
        .build();
  }

  /// Sets one key, whatever it was.
  static Wire.Txn setting(String key, byte[] value) {
    return Wire.Txn.newBuilder().addSuccess(put(key, ByteString.copyFrom(value))).build();
  }

  /// Takes the commit's object in its stored form, or null for a deletion.
  static Wire.Txn transaction(Commit commit, byte @Nullable [] value, long shift) {
    String key = OBJECTS + commit.key();
    Wire.Txn.Builder transaction =
        Wire.Txn.newBuilder()
            .addCompare(isAt(key, unshifted(commit.expected(), shift)))
            .addSuccess(value == null ? delete(key) : put(key, ByteString.copyFrom(value)));
    commit
        .guards()
        .forEach(
            (other, revision) ->
                transaction.addCompare(isAt(OBJECTS + other, unshifted(revision, shift))));
    for (String claim : commit.taken()) {
      transaction
          .addCompare(isAt(CLAIMS + claim, 0))
          .addSuccess(put(CLAIMS + claim, ByteString.copyFromUtf8(commit.key())));
    }
    commit.released().forEach(claim -> transaction.addSuccess(delete(CLAIMS + claim)));
    return transaction.build();
  }

  /// Sets a key that is at a revision of etcd's.
  static Wire.Txn replacing(String key, long revision, byte[] value) {
    return Wire.Txn.newBuilder()
        .addCompare(isAt(key, revision))
        .addSuccess(put(key, ByteString.copyFrom(value)))
        .build();
  }

  /// Has older releases refuse the store from now on.
  static Wire.Txn raisingFormat() {
    return Wire.Txn.newBuilder().addSuccess(marking().getSuccess(0)).build();
  }

  /// The same transaction, if the keys were last announced at a revision.
  static Wire.Txn underKeys(Wire.Txn transaction, long announced) {
    return transaction.toBuilder().addCompare(isAt(HANDOVER_KEY, announced)).build();
  }

  /// No key is at revision 1, which thus stands for any from before a restore.
  private static long unshifted(long revision, long shift) {
    return revision == 0 ? 0 : Math.max(1, revision - shift);
  }

  /// To etcd as to us, a key that does not exist is at revision 0.
  private static Wire.Compare.Builder isAt(String key, long revision) {
    return Wire.Compare.newBuilder()
        .setKey(key)
        .setTarget(Wire.Compare.Target.MOD_REVISION)
        .setModRevision(revision);
  }

  private static Wire.Operation.Builder put(String key, ByteString value) {
    return Wire.Operation.newBuilder().setPut(Wire.Put.newBuilder().setKey(key).setValue(value));
  }

  private static Wire.Operation.Builder delete(String key) {
    return Wire.Operation.newBuilder().setDelete(Wire.Range.newBuilder().setKey(key));
  }
}
