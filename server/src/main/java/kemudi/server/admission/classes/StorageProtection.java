package kemudi.server.admission.classes;

import java.util.Map;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.api.storage.VolumeAttributesClass;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;

/// Puts on new storage the finalizer that holds it while it is in use.
public final class StorageProtection implements Admission {
  static final Map<ResourceType<?>, String> FINALIZERS =
      Map.of(
          PersistentVolumeClaim.TYPE, "kubernetes.io/pvc-protection",
          PersistentVolume.TYPE, "kubernetes.io/pv-protection",
          VolumeAttributesClass.TYPE, "kubernetes.io/vac-protection");

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    String finalizer =
        request.is(Operation.CREATE, request.type()) ? FINALIZERS.get(request.type()) : null;
    if (finalizer == null) {
      return object;
    }
    ObjectMeta metadata = new ObjectMeta(object.object("metadata"));
    return metadata.finalizers().contains(finalizer)
        ? object
        : object.with("metadata", metadata.addToFinalizers(finalizer).json());
  }
}
