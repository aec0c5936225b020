package kemudi.app.machine;

import java.util.Locale;

/// Where a server keeps the cluster's objects.
public enum StoreKind {
  SQLITE,
  ETCD;

  static StoreKind named(String word) {
    return word.isEmpty() ? SQLITE : valueOf(word.toUpperCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
