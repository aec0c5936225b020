package kemudi.server.admission.namespace;

import java.util.Set;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.meta.StatusCause;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import org.jspecify.annotations.Nullable;

/// Refuses to create anything in a namespace that is missing or going, and to delete the namespaces
/// that a cluster cannot do without.
public final class NamespaceLifecycle implements Admission {
  private static final Set<String> IMMORTAL = Set.of("default", "kube-system", "kube-public");

  private final Client client;

  public NamespaceLifecycle(Client client) {
    this.client = client;
  }

  /// Checked here, ahead of validation, so that a missing namespace is the first thing one hears.
  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    String name = request.key().namespace();
    boolean stores =
        request.operation() == Operation.CREATE
            && request.subresource().isEmpty()
            && !request.type().group().equals("authorization.k8s.io");
    if (stores
        && !name.isEmpty()
        && client.get(Namespace.TYPE, ObjectKey.cluster(name)).isDeleting()) {
      throw request
          .forbidden(
              "unable to create new content in namespace "
                  + name
                  + " because it is being terminated")
          .withCause(
              StatusCause.EMPTY
                  .withReason("NamespaceTerminating")
                  .withMessage("namespace " + name + " is being terminated")
                  .withField("metadata.namespace"));
    }
    return object;
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (request.is(Operation.DELETE, Namespace.TYPE) && IMMORTAL.contains(request.key().name())) {
      throw request.forbidden("this namespace may not be deleted");
    }
  }
}
