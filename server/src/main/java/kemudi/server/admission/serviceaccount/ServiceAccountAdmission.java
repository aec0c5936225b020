package kemudi.server.admission.serviceaccount;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import kemudi.model.api.core.LocalObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import kemudi.server.auth.node.PodReferences;
import org.jspecify.annotations.Nullable;

/// Settles a new pod's service account and refuses one that does not exist.
public final class ServiceAccountAdmission implements Admission {
  private static final String DEFAULT = "default";
  private static final String ENFORCE_SECRETS = "kubernetes.io/enforce-mountable-secrets";

  private final Client client;
  private final RandomGenerator random;

  public ServiceAccountAdmission(Client client, RandomGenerator random) {
    this.client = client;
    this.random = random;
  }

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    Pod pod = new Pod(object);
    if (!request.is(Operation.CREATE, Pod.TYPE) || PodReferences.isMirror(pod)) {
      return object;
    }
    ServiceAccount account = accountOf(pod, request);
    PodSpec spec =
        pod.spec().withServiceAccountName(account.name()).withServiceAccount(account.name());
    if (spec.imagePullSecrets().isEmpty()) {
      spec = spec.withImagePullSecrets(account.imagePullSecrets());
    }
    boolean mounts =
        spec.automountServiceAccountTokenOr(account.automountServiceAccountTokenOr(true));
    return pod.withSpec(mounts ? TokenVolume.mountedIn(spec, random) : spec).json();
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (object == null
        || !request.type().equals(Pod.TYPE)
        || !(request.is(Operation.CREATE, Pod.TYPE)
            || request.subresource().equals("ephemeralcontainers"))) {
      return;
    }
    Pod pod = new Pod(object);
    if (PodReferences.isMirror(pod)) {
      checkMirror(pod, request);
    } else {
      checkSecrets(pod, accountOf(pod, request), request);
    }
  }

  private static void checkMirror(Pod pod, AdmissionRequest request) {
    if (!pod.spec().serviceAccountName().isEmpty()) {
      throw request.forbidden("a mirror pod may not reference service accounts");
    } else if (!PodReferences.secrets(pod).isEmpty()) {
      throw request.forbidden("a mirror pod may not reference secrets");
    } else if (!PodReferences.tokenAudiences(pod).isEmpty()) {
      throw request.forbidden("a mirror pod may not use ServiceAccountToken volume projections");
    }
  }

  private static void checkSecrets(Pod pod, ServiceAccount account, AdmissionRequest request) {
    if (!Boolean.parseBoolean(account.annotations().get(ENFORCE_SECRETS))) {
      return;
    }
    List<String> pullSecrets =
        pod.spec().imagePullSecrets().stream().map(LocalObjectReference::name).toList();
    Set<String> unlisted =
        new TreeSet<>(
            PodReferences.secrets(pod.editSpec(spec -> spec.withImagePullSecrets(List.of()))));
    account.secrets().forEach(secret -> unlisted.remove(secret.name()));
    pullSecrets.stream()
        .filter(
            name ->
                account.imagePullSecrets().stream().noneMatch(listed -> listed.name().equals(name)))
        .forEach(unlisted::add);
    if (!unlisted.isEmpty()) {
      throw request.forbidden(
          "the secrets "
              + unlisted
              + " are not allowed because service account "
              + account.name()
              + " does not reference them");
    }
  }

  private ServiceAccount accountOf(Pod pod, AdmissionRequest request) {
    String name = pod.spec().serviceAccountName();
    ObjectKey key = new ObjectKey(request.key().namespace(), name.isEmpty() ? DEFAULT : name);
    Optional<ServiceAccount> found = client.find(ServiceAccount.TYPE, key);
    if (found.isPresent()) {
      return found.get();
    } else if (!key.name().equals(DEFAULT)) {
      throw request.forbidden(
          "error looking up service account "
              + key
              + ": serviceaccount \""
              + name
              + "\" not found");
    }
    // The first pod of a new namespace should neither fail nor wait for the controller that does
    // this.
    ServiceAccount account = ServiceAccount.TYPE.named(key);
    if (!request.context().dryRun()) {
      client.createIfAbsent(account);
    }
    return account;
  }
}
