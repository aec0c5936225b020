package kemudi.server.scheduler.decide;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.object.ObjectKey;

/// The cluster's claims, volumes and classes, read only for pods that have claims.
public record Storage(
    Function<ObjectKey, Optional<PersistentVolumeClaim>> claims,
    Supplier<List<PersistentVolume>> volumes,
    Function<String, Optional<StorageClass>> classes) {
  public static final Storage NONE =
      new Storage(_ -> Optional.empty(), List::of, _ -> Optional.empty());
}
