package kemudi.server.auth.ledger;

import java.time.InstantSource;
import java.util.List;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.json.JsonReader;

/// The certificates that were handed out, and the credentials that were revoked. A revocation is
/// kept for good.
public final class Ledger {
  /// The sort of a revocation's record.
  public static final String REVOKED = "revoked";

  private static final String ISSUED = "issued";
  private static final String FIELD = "credential";

  private final Records records;
  private final InstantSource clock;

  public Ledger(Records records, InstantSource clock) {
    this.records = records;
    this.clock = clock;
  }

  /// Notes a certificate before it is handed out, and clears away those that have expired.
  public void add(Credential credential) {
    if (records.exists(Records.key(ISSUED, credential.id()))) {
      return;
    }
    write(ISSUED, credential);
    for (Credential old : issued()) {
      if (old.hasExpired(clock.instant())) {
        records.client().delete(ConfigMap.TYPE, Records.key(ISSUED, old.id()), DeleteOptions.EMPTY);
      }
    }
  }

  public void revoke(Credential credential) {
    write(REVOKED, credential.asRevoked());
  }

  public boolean isRevoked(String id) {
    return records.exists(Records.key(REVOKED, id));
  }

  /// As they were when they were issued.
  public List<Credential> issued() {
    return read(ISSUED);
  }

  public List<Credential> revoked() {
    return read(REVOKED);
  }

  private void write(String sort, Credential credential) {
    records
        .client()
        .createIfAbsent(
            Records.blank(sort, credential.id()).putInData(FIELD, credential.json().toString()));
  }

  private List<Credential> read(String sort) {
    return records.client().list(ConfigMap.TYPE, Records.all(sort)).items().stream()
        .filter(Records::isGuarded)
        .map(record -> Credential.of(JsonReader.readObject(record.data().getOrDefault(FIELD, ""))))
        .toList();
  }
}
