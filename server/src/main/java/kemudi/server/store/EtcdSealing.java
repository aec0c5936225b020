package kemudi.server.store;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.lifecycle.Problem;
import kemudi.server.etcd.EtcdClient;
import kemudi.server.etcd.EtcdFailure;
import kemudi.server.etcd.Wire;

/// Keeps the keys of all servers in step, through the log that they share.
///
/// A new set of keys is announced in etcd, sealed with the old ones. Each server stores it when its
/// watch gets there, which is before it meets anything that was sealed with it. A write of a Secret
/// holds only if the announcement that its server knew is still the latest, so that none can slip
/// in under an old key after the others have been encrypted anew.
final class EtcdSealing implements Rotatable {
  private final EtcdClient etcd;
  private final Sealer sealer;
  private final Runnable barrier;

  /// The revision in etcd of the latest announcement that has arrived here.
  private volatile long announced;

  private volatile boolean sawExposed;

  EtcdSealing(EtcdClient etcd, Sealer sealer, Runnable barrier) {
    this.etcd = etcd;
    this.sealer = sealer;
    this.barrier = barrier;
  }

  /// For the follower, which shows each pair here before it opens any of that revision.
  void notice(Wire.KeyValue pair) {
    if (pair.getKey().equals(EtcdKeys.HANDOVER_KEY)) {
      sealer.adopt(pair.getValue().toByteArray());
      announced = pair.getModRevision();
    }
  }

  byte[] open(String key, byte[] stored) {
    if (Sealer.isExposed(key, stored)) {
      sawExposed = true;
    }
    return sealer.open(key, stored);
  }

  long announced() {
    return announced;
  }

  /// Once the store has been read: encrypts what an older release left plain. Each member has freed
  /// pages of its own to clear, and the lack of a key file says that this one has not yet.
  void settle(boolean fresh) {
    if (sawExposed || (!fresh && !sealer.isKept())) {
      resealAndForget();
      etcd.defragment();
    }
    sealer.keep();
  }

  @Override
  public List<SealingKey> keys() {
    barrier.run();
    return sealer.keys();
  }

  @Override
  public synchronized void rotate() {
    explaining(
        () -> {
          barrier.run();
          long known = announced;
          announce(sealer.withNewKey(), known);
          reseal();
        });
  }

  @Override
  public synchronized void retire() {
    explaining(
        () -> {
          barrier.run();
          long known = announced;
          if (sealer.keys().size() > 1) {
            resealAndForget();
            announce(sealer.set().currentAlone(), known);
          }
        });
  }

  private void announce(KeySet next, long known) {
    if (!etcd.commit(EtcdKeys.replacing(EtcdKeys.HANDOVER_KEY, known, next.handover()))
        .getSucceeded()) {
      throw new Problem(
          "keys-changed",
          "Another server has just changed the keys",
          "See `kemudi keys list`, and try again.");
    }
    barrier.run();
  }

  private void resealAndForget() {
    etcd.erase(reseal());
  }

  /// Returns a revision from which on every Secret is sealed with the key in use.
  private long reseal() {
    while (true) {
      long known = announced;
      long revision = etcd.revision();
      barrier.run();
      List<Wire.KeyValue> stale = new ArrayList<>();
      etcd.readAll(
          revision,
          pair -> {
            if (pair.getKey().startsWith(EtcdKeys.OBJECTS + Sealer.SEALED)
                && sealer.isStale(name(pair), pair.getValue().toByteArray())) {
              stale.add(pair);
            }
          });
      if (stale.isEmpty()) {
        return revision;
      }
      for (Wire.KeyValue pair : stale) { // one that fails was written meanwhile
        byte[] plain = sealer.open(name(pair), pair.getValue().toByteArray());
        Wire.Txn write =
            EtcdKeys.replacing(
                pair.getKey(), pair.getModRevision(), sealer.seal(name(pair), plain));
        etcd.commit(EtcdKeys.underKeys(write, known));
      }
    }
  }

  private static String name(Wire.KeyValue pair) {
    return pair.getKey().substring(EtcdKeys.OBJECTS.length());
  }

  private static void explaining(Runnable step) {
    try {
      step.run();
    } catch (EtcdFailure e) {
      throw new Problem(
          "store-unconfirmed",
          "The change of keys has not been finished (" + e.getMessage() + ")",
          "Every Secret is still readable. See `kemudi status`, and run the command again.",
          e);
    }
  }
}
