package kemudi.server.controllers.volumes;

import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;

/// One thing to do about a claim or a volume.
sealed interface BindStep {
  /// Writes the claim, or if only its status differs, that.
  record WriteClaim(PersistentVolumeClaim before, PersistentVolumeClaim after)
      implements BindStep {}

  /// Writes the volume, or if only its status differs, that.
  record WriteVolume(PersistentVolume before, PersistentVolume after) implements BindStep {}

  record Note(String reason, String message) implements BindStep {}

  record Warn(String reason, String message) implements BindStep {}
}
