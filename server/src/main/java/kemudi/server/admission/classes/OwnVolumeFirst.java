package kemudi.server.admission.classes;

import java.util.List;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.JsonObject;
import kemudi.model.storage.Claims;
import kemudi.model.storage.VolumeMatch;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;

/// Keeps the built-in default class from a claim that a volume of the user's own can serve.
/// Upstream has no default class, so a manifest with a volume and a claim that name none expects
/// them to meet, and would otherwise start on an empty folder. A default that the user chose counts
/// as upstream's.
public final class OwnVolumeFirst implements Admission {
  private final Client client;

  public OwnVolumeFirst(Client client) {
    this.client = client;
  }

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    if (!request.is(Operation.CREATE, PersistentVolumeClaim.TYPE)) {
      return object;
    }
    PersistentVolumeClaim claim = new PersistentVolumeClaim(object);
    return Claims.wantsDefaultClass(claim) && isDefaultBuiltIn() && hasVolume(claim)
        ? claim.editSpec(spec -> spec.withStorageClassName("")).json()
        : object;
  }

  private boolean isDefaultBuiltIn() {
    List<StorageClass> defaults =
        client.list(StorageClass.TYPE, Query.ALL).items().stream()
            .filter(Claims::isDefault)
            .toList();
    return !defaults.isEmpty()
        && defaults.stream()
            .allMatch(each -> each.provisioner().equals(Claims.BUILT_IN_PROVISIONER));
  }

  private boolean hasVolume(PersistentVolumeClaim claim) {
    // A broken selector is left for validation to name.
    return LabelChecks.selector(claim.spec().selector(), new FieldErrors())
        && client.list(PersistentVolume.TYPE, Query.ALL).items().stream()
            .anyMatch(volume -> VolumeMatch.isFreeFor(volume, claim));
  }
}
