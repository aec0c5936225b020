package kemudi.server.admission.podsecurity;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Pod;
import kemudi.model.build.BuildPods;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.rules.WriteContext;
import org.jspecify.annotations.Nullable;

/// Refuses pods that break their namespace's enforced standard, and warns of workloads whose pods
/// would, and of the pods that a new standard finds in a namespace.
public final class PodSecurity implements Admission {
  private static final List<String> TEMPLATE = List.of("spec", "template");

  /// Where each workload keeps the template of its pods.
  private static final Map<String, List<String>> TEMPLATES =
      Map.of(
          "podtemplates", List.of("template"),
          "replicationcontrollers", TEMPLATE,
          "daemonsets.apps", TEMPLATE,
          "deployments.apps", TEMPLATE,
          "replicasets.apps", TEMPLATE,
          "statefulsets.apps", TEMPLATE,
          "jobs.batch", TEMPLATE,
          "cronjobs.batch", List.of("spec", "jobTemplate", "spec", "template"),
          "deploymentconfigs.apps.openshift.io", TEMPLATE);

  private final Client client;

  public PodSecurity(Client client) {
    this.client = client;
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (object == null
        || !request.bodyType().equals(request.type())
        || request.subresource().equals("status")) {
      return;
    }
    List<String> path = TEMPLATES.get(request.type().groupResource());
    if (path != null) {
      JsonObject template = object;
      for (String field : path) {
        template = template.object(field);
      }
      if (!template.isEmpty()) {
        advise(policyOf(request), new Pod(template), request);
      }
    } else if (request.type().equals(Pod.TYPE)
        && request.operation() != AdmissionRequest.Operation.CONNECT) {
      judge(new Pod(object), request);
    } else if (request.type().equals(Namespace.TYPE) && request.subresource().isEmpty()) {
      judge(new Namespace(object), request);
    }
  }

  private NamespacePolicy policyOf(AdmissionRequest request) {
    return new NamespacePolicy(
        client
            .find(Namespace.TYPE, ObjectKey.cluster(request.key().namespace()))
            .map(Namespace::labels)
            .orElse(Map.of()));
  }

  private void judge(Pod pod, AdmissionRequest request) {
    // A pod from before the standard must still be able to lose its finalizers, or gain a label.
    if (request.old() != null && images(new Pod(request.old())).equals(images(pod))) {
      return;
    }
    NamespacePolicy policy = policyOf(request);
    boolean builds = pod.annotations().containsKey(BuildPods.ORDER); // BuildPodGuard vouches for it
    if (builds && policy.trustsBuilds()) {
      return;
    }
    Optional<String> complaint = policy.enforce().complaint(pod.annotations(), pod.spec());
    if (complaint.isPresent()) {
      throw request.forbidden(
          "violates PodSecurity " + complaint.get() + (builds ? howToTrustBuilds(request) : ""));
    }
    advise(policy, pod, request);
  }

  private static String howToTrustBuilds(AdmissionRequest request) {
    return ". A build needs these powers; an administrator can allow them with `kubectl label namespace %s %s=true`"
        .formatted(request.key().namespace(), BuildPods.TRUSTED);
  }

  private static List<String> images(Pod pod) {
    return new Candidate(Map.of(), pod.spec(), 0).containers().map(Container::image).toList();
  }

  private static void advise(NamespacePolicy policy, Pod pod, AdmissionRequest request) {
    policy
        .audit()
        .complaint(pod.annotations(), pod.spec())
        .ifPresent(
            complaint ->
                request
                    .context()
                    .audit(
                        "pod-security.kubernetes.io/audit-violations",
                        "would violate PodSecurity " + complaint));
    policy
        .warn()
        .complaint(pod.annotations(), pod.spec())
        .ifPresent(complaint -> request.context().warn("would violate PodSecurity " + complaint));
  }

  private void judge(Namespace namespace, AdmissionRequest request) {
    NamespacePolicy policy = new NamespacePolicy(namespace.labels());
    NamespacePolicy before =
        new NamespacePolicy(
            request.old() == null ? Map.of() : new Namespace(request.old()).labels());
    if (!policy.errors().all().equals(before.errors().all())) {
      policy.errors().throwIfAny(Namespace.TYPE, namespace.name());
    }
    Standard now = policy.enforce();
    boolean eased =
        now.version().equals(before.enforce().version())
            && now.level().compareTo(before.enforce().level()) <= 0;
    if (request.old() != null && now.level() != Standard.Level.PRIVILEGED && !eased) {
      warnOfPods(namespace.name(), now, request.context());
    }
  }

  private void warnOfPods(String namespace, Standard standard, WriteContext context) {
    Map<String, List<String>> podsByReasons = new HashMap<>();
    for (Pod pod : client.list(Pod.TYPE, Query.in(namespace)).items()) {
      List<Breach> breaches = standard.breaches(pod.annotations(), pod.spec());
      if (!breaches.isEmpty()) {
        podsByReasons
            .computeIfAbsent(
                breaches.stream().map(Breach::reason).collect(joining(", ")),
                _ -> new ArrayList<>())
            .add(pod.name());
      }
    }
    if (!podsByReasons.isEmpty()) {
      context.warn(
          "existing pods in namespace \"%s\" violate the new PodSecurity enforce level %s"
              .formatted(namespace, standard));
    }
    podsByReasons.entrySet().stream()
        .map(each -> counted(each.getValue()) + ": " + each.getKey())
        .sorted()
        .forEach(context::warn);
  }

  private static String counted(List<String> pods) {
    int others = pods.size() - 1;
    return pods.getFirst()
        + (others == 0 ? "" : " (and " + others + " other " + Breach.plural("pod", others) + ")");
  }
}
