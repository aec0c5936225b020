package kemudi.server.kinds.storage;

import java.util.List;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class StorageKinds {
  private StorageKinds() {}

  public static List<KindRules<?>> all() {
    return List.of(
        new VolumeRules(),
        new ClaimRules(),
        new StorageClassRules(),
        new AttachmentRules(),
        new AttributesClassRules(),
        new CsiDriverRules(),
        new CsiNodeRules(),
        new CsiCapacityRules());
  }
}
