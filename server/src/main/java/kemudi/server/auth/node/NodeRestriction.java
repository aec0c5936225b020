package kemudi.server.auth.node;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.api.authentication.BoundObjectReference;
import kemudi.model.api.authentication.TokenRequest;
import kemudi.model.api.authentication.TokenRequestSpec;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import org.jspecify.annotations.Nullable;

/// Holds a node's writes to its own Node, Lease and pods, and keeps it from drawing other pods, and
/// so their Secrets, to itself.
public final class NodeRestriction implements Admission {
  /// The labels in Kubernetes' own domains that describe a machine, which a node may set.
  private static final Pattern DESCRIPTIVE_LABEL =
      Pattern.compile(
          "kubernetes\\.io/(hostname|os|arch)"
              + "|beta\\.kubernetes\\.io/(os|arch|instance-type)"
              + "|(topology|failure-domain\\.beta)\\.kubernetes\\.io/(zone|region)"
              + "|([^/]*\\.)?(kubelet|node)\\.kubernetes\\.io/.*");

  private static final Pattern RESERVED_LABEL =
      Pattern.compile("([^/]*\\.)?(kubernetes|k8s)\\.io/.*");

  private final Client client;

  public NodeRestriction(Client client) {
    this.client = client;
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    NodeAuthorizer.nodeOf(request.context().user())
        .ifPresent(
            node -> new Check(node, request).run(requireNonNullElse(object, JsonObject.EMPTY)));
  }

  /// One write by one node.
  private final class Check {
    private final String node;
    private final AdmissionRequest request;
    private final JsonObject old;

    Check(String node, AdmissionRequest request) {
      this.node = node;
      this.request = request;
      this.old = requireNonNullElse(request.old(), JsonObject.EMPTY);
    }

    void run(JsonObject object) {
      switch (request.type().groupResource()) {
        case "nodes" -> node(new Node(object), new Node(old));
        case "pods" -> pod(new Pod(object), new Pod(old));
        case "leases.coordination.k8s.io" ->
            require(
                request.key().equals(new ObjectKey(NodeAuthorizer.LEASE_NAMESPACE, node)),
                "can only access node lease with the same name as the requesting node");
        case "serviceaccounts" -> {
          if (request.subresource().equals("token")) {
            token(new TokenRequest(object).spec());
          }
        }
        default -> {}
      }
    }

    private void node(Node sent, Node before) {
      require(
          request.key().name().equals(node),
          "is not allowed to modify node \"" + request.key().name() + "\"");
      if (request.operation() == Operation.UPDATE) {
        require(
            sent.spec().taints().equals(before.spec().taints()), "is not allowed to modify taints");
        require(
            sent.metadata().ownerReferences().equals(before.metadata().ownerReferences()),
            "is not allowed to modify ownerReferences");
      }
      String labels =
          Stream.concat(sent.labels().keySet().stream(), before.labels().keySet().stream())
              .filter(key -> !Objects.equals(sent.labels().get(key), before.labels().get(key)))
              .filter(
                  key ->
                      RESERVED_LABEL.matcher(key).matches()
                          && !DESCRIPTIVE_LABEL.matcher(key).matches())
              .distinct()
              .collect(joining(", "));
      require(
          labels.isEmpty() || request.operation() == Operation.DELETE,
          "is not allowed to modify labels: " + labels);
    }

    private void pod(Pod sent, Pod before) {
      if (request.is(Operation.CREATE, Pod.TYPE)) {
        mirror(sent);
      } else if (request.is(Operation.DELETE, Pod.TYPE)) {
        requireOwn(before, "delete pods");
      } else if (request.subresource().equals("status")) {
        requireOwn(before, "update pod status for pods");
        require(sent.labels().equals(before.labels()), "cannot update labels through pod status");
      } else if (request.subresource().equals("eviction")) {
        requireOwn(client.get(Pod.TYPE, request.key()), "evict pods");
      } else {
        require(false, "may only create, delete and evict pods, and update their status");
      }
    }

    private void mirror(Pod pod) {
      require(PodReferences.isMirror(pod), "can only create mirror pods");
      requireOwn(pod, "create pods");
      List<OwnerReference> owners = pod.metadata().ownerReferences();
      require(
          owners.size() == 1 && isSelf(owners.getFirst()),
          "can only create pods with a controller owner reference set to itself");
      require(
          pod.spec().serviceAccountName().isEmpty()
              && PodReferences.secrets(pod).isEmpty()
              && PodReferences.configMaps(pod).isEmpty()
              && PodReferences.claims(pod).isEmpty()
              && pod.spec().resourceClaims().isEmpty(),
          "can not create pods that reference service accounts, secrets, configmaps or claims");
    }

    private boolean isSelf(OwnerReference owner) {
      return owner.apiVersion().equals("v1")
          && owner.kind().equals(Node.TYPE.kind())
          && owner.name().equals(node)
          && owner.controllerOr(false)
          && owner.uid().equals(client.get(Node.TYPE, ObjectKey.cluster(node)).uid());
    }

    private void token(TokenRequestSpec spec) {
      BoundObjectReference bound = spec.boundObjectRefOrEmpty();
      require(
          bound.kind().equals(Pod.TYPE.kind()) && !bound.name().isEmpty() && !bound.uid().isEmpty(),
          "can only request tokens that are bound to a pod by its name and uid");
      Pod pod = client.get(Pod.TYPE, new ObjectKey(request.key().namespace(), bound.name()));
      requireOwn(pod, "request tokens for pods");
      require(
          PodReferences.tokenAudiences(pod).containsAll(spec.audiences()),
          "can only request tokens for the audiences in the pod's volumes");
    }

    private void requireOwn(Pod pod, String action) {
      require(
          pod.spec().nodeName().equals(node),
          "can only " + action + " with spec.nodeName set to itself");
    }

    private void require(boolean holds, String otherwise) {
      if (!holds) {
        throw request.forbidden("node \"" + node + "\" " + otherwise);
      }
    }
  }
}
