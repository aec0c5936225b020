package kemudi.node.network.nft;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// The keys whose rules are out of date. Any thread adds to it, and the rule loop takes them all.
public final class Pending<K> {
  private final Set<K> keys = new LinkedHashSet<>();
  private final Runnable wake;

  public Pending(Runnable wake) {
    this.wake = wake;
  }

  public void add(K key) {
    synchronized (this) {
      keys.add(key);
    }
    wake.run();
  }

  public synchronized List<K> take() {
    List<K> taken = List.copyOf(keys);
    keys.clear();
    return taken;
  }
}
