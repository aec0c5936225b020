package kemudi.app.dashboard;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.api.authorization.SelfSubjectAccessReview;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.JsonArray;
import kemudi.model.object.AnyResource;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import org.jspecify.annotations.Nullable;

/// What one user may read, for one answer. The rest counts as absent, and is noted as hidden.
final class Glance {
  /// Anyone may list these, and gets the namespaces in which they have a right.
  private static final ResourceType<AnyResource> PROJECTS =
      ResourceType.dynamic("project.openshift.io", "v1", "Project", "projects", false);

  private final Client client;
  private final Set<String> hidden = new TreeSet<>();
  private @Nullable List<String> ownNamespaces;

  Glance(Client client) {
    this.client = client;
  }

  /// With "" for the namespace: from all, or else from each of the user's own.
  <T extends Resource<T>> List<T> list(ResourceType<T> type, String namespace) {
    try {
      return client.list(type, Query.in(namespace)).items();
    } catch (ApiException e) {
      if (e.code() != 403) {
        throw e;
      }
      if (namespace.isEmpty() && type.namespaced() && !ownNamespaces().isEmpty()) {
        return ownNamespaces().stream().flatMap(own -> list(type, own).stream()).toList();
      }
      hidden.add(type.resource());
      return List.of();
    }
  }

  List<String> ownNamespaces() {
    if (ownNamespaces == null) {
      ownNamespaces = list(PROJECTS, "").stream().map(Resource::name).toList();
    }
    return ownNamespaces;
  }

  boolean may(ResourceAttributes action) {
    return client
        .create(SelfSubjectAccessReview.EMPTY.editSpec(spec -> spec.withResourceAttributes(action)))
        .status()
        .allowed();
  }

  JsonArray hidden() {
    return JsonArray.ofStrings(hidden);
  }
}
