package kemudi.server.kinds.storage;

import java.util.List;
import kemudi.model.object.ResourceType;
import kemudi.server.kinds.pod.volume.StorageSourceChecks;
import kemudi.server.rules.Inert;
import kemudi.server.validation.FieldErrors;

/// What the kinds for CSI drivers share.
final class Csi {
  private Csi() {}

  static List<String> warning(ResourceType<?> type) {
    return List.of(Inert.warning(type, "its nodes do not attach or mount CSI volumes"));
  }

  static void driverName(String name, FieldErrors errors) {
    if (errors.requireSet(name)) {
      StorageSourceChecks.driverName(name, errors);
    }
  }
}
