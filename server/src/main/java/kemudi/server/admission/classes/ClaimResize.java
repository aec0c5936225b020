package kemudi.server.admission.classes;

import static java.util.Objects.requireNonNull;

import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.Quantity;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import org.jspecify.annotations.Nullable;

/// Lets a claim grow only if it is bound and its class allows that.
public final class ClaimResize implements Admission {
  private final Client client;

  public ClaimResize(Client client) {
    this.client = client;
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (object == null || !request.is(Operation.UPDATE, PersistentVolumeClaim.TYPE)) {
      return;
    }
    PersistentVolumeClaim claim = PersistentVolumeClaim.TYPE.view(object);
    PersistentVolumeClaim old = PersistentVolumeClaim.TYPE.view(requireNonNull(request.old()));
    if (size(claim).compareTo(size(old)) <= 0) {
      return;
    }
    if (!old.status().phase().equals("Bound")) {
      throw request.forbidden("Only bound persistent volume claims can be expanded");
    }
    String name = ClaimClasses.storage(claim);
    boolean expands =
        !name.isEmpty()
            && name.equals(ClaimClasses.storage(old))
            && client
                .find(StorageClass.TYPE, ObjectKey.cluster(name))
                .filter(found -> found.allowVolumeExpansionOr(false))
                .isPresent();
    if (!expands) {
      throw request.forbidden(
          "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize");
    }
  }

  private static Quantity size(PersistentVolumeClaim claim) {
    return claim.spec().resources().requests().getOrDefault("storage", Quantity.ZERO);
  }
}
