package kemudi.server.auth.node;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.ingress.FallbackCertificates;
import kemudi.model.ingress.SiteMirror;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Settings;
import kemudi.server.auth.Access;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.Authorizer.Decision;
import kemudi.server.auth.Freshness;
import kemudi.server.auth.User;

/// Decides for callers that are nodes. What it does not allow, RBAC still may.
public final class NodeAuthorizer implements Authorizer {
  static final String LEASE_NAMESPACE = "kube-node-lease";
  private static final String USER_PREFIX = "system:node:";
  private static final Decision YES = new Decision(true, "");
  private static final Decision NO = new Decision(false, "");
  private static final Set<String> READ = Set.of("get", "list", "watch");
  private static final Set<String> CREATE = Set.of("create");
  private static final Set<String> EDIT = Set.of("update", "patch");
  private static final Set<String> WRITE = Set.of("create", "update", "patch");

  /// What every node may do to any object. [NodeRestriction] narrows the writes.
  private static final Map<String, Set<String>> OPEN =
      Map.ofEntries(
          Map.entry("nodes", Set.of("get", "list", "watch", "create", "update", "patch")),
          Map.entry("nodes/status", EDIT),
          Map.entry("pods", Set.of("get", "list", "watch", "create", "delete")),
          Map.entry("pods/status", EDIT),
          Map.entry("pods/eviction", CREATE),
          Map.entry("events", WRITE),
          Map.entry("events.events.k8s.io", WRITE),
          Map.entry("services", READ),
          Map.entry("namespaces", READ),
          Map.entry("endpointslices.discovery.k8s.io", READ),
          Map.entry("networkpolicies.networking.k8s.io", READ),
          Map.entry("ingresses.networking.k8s.io", READ),
          Map.entry("ingressclasses.networking.k8s.io", READ),
          Map.entry("routes.route.openshift.io", READ),
          Map.entry("runtimeclasses.node.k8s.io", READ),
          Map.entry("tokenreviews.authentication.k8s.io", CREATE),
          Map.entry("subjectaccessreviews.authorization.k8s.io", CREATE),
          Map.entry("localsubjectaccessreviews.authorization.k8s.io", CREATE));

  /// An object that a pod on a node needs.
  private record Need(String node, String resource, ObjectKey key) {}

  private final Client client;
  private final Informer<Pod> pods;
  private final Index<Need, Pod> needs;
  private final Freshness freshness;
  private final SiteMirror sites;

  public NodeAuthorizer(Client client, Informers informers, Freshness freshness) {
    this.client = client;
    this.pods = informers.of(Pod.TYPE);
    this.needs = pods.index("node's needs", NodeAuthorizer::needsOf);
    this.freshness = freshness;
    this.sites = new SiteMirror(informers);
  }

  /// The node that a user is, if it is one.
  static Optional<String> nodeOf(User user) {
    return user.name().startsWith(USER_PREFIX) && user.groups().contains("system:nodes")
        ? Optional.of(user.name().substring(USER_PREFIX.length())).filter(name -> !name.isEmpty())
        : Optional.empty();
  }

  @Override
  public Decision decide(User user, Access access) {
    Optional<String> node = nodeOf(user);
    return node.isPresent() && access instanceof Access.ToResource to ? decide(node.get(), to) : NO;
  }

  private Decision decide(String node, Access.ToResource to) {
    String resource =
        to.resource()
            + (to.group().isEmpty() ? "" : "." + to.group())
            + (to.subresource().isEmpty() ? "" : "/" + to.subresource());
    ObjectKey key = new ObjectKey(to.namespace(), to.name());
    boolean reads = READ.contains(to.verb());
    return switch (resource) {
      case "configmaps" ->
          !reads ? NO : key.equals(Settings.KEY) ? YES : ifNeeded(node, resource, key);
      case "secrets" -> reads ? ifNeededOrServed(node, key) : NO;
      case "persistentvolumeclaims", "serviceaccounts" ->
          reads ? ifNeeded(node, resource, key) : NO;
      case "serviceaccounts/token" ->
          to.verb().equals("create") ? ifNeeded(node, to.resource(), key) : NO;
      case "persistentvolumes" -> reads ? ifClaimed(node, key) : NO;
      case "leases.coordination.k8s.io" ->
          // A create has no name in its URL, so admission checks that one.
          to.namespace().equals(LEASE_NAMESPACE)
                  && (to.verb().equals("create") || to.name().equals(node))
              ? YES
              : new Decision(
                  false, "can only access node lease with the same name as the requesting node");
      default -> OPEN.getOrDefault(resource, Set.of()).contains(to.verb()) ? YES : NO;
    };
  }

  private Decision ifNeeded(String node, String resource, ObjectKey key) {
    if (key.name().isEmpty()) {
      return new Decision(false, "No Object name found");
    }
    freshness.await(pods); // the node may have heard of its new pod before this mirror has
    return needs.get(new Need(node, resource, key)).isEmpty() ? unrelated(node) : YES;
  }

  /// Every node is a front door, and so needs the certificates of the sites that are served.
  private Decision ifNeededOrServed(String node, ObjectKey secret) {
    Decision forPods = ifNeeded(node, "secrets", secret);
    if (forPods.allowed() || secret.equals(FallbackCertificates.SECRET)) {
      return YES;
    }
    sites.objects().forEach(freshness::await);
    return sites.sites().secrets().contains(secret) || sites.afresh().secrets().contains(secret)
        ? YES
        : forPods;
  }

  private Decision ifClaimed(String node, ObjectKey volume) {
    ObjectReference claim =
        (volume.name().isEmpty()
                ? Optional.<PersistentVolume>empty()
                : client.find(PersistentVolume.TYPE, volume))
            .orElse(PersistentVolume.EMPTY)
            .spec()
            .claimRefOrEmpty();
    return claim.name().isEmpty()
        ? unrelated(node)
        : ifNeeded(node, "persistentvolumeclaims", new ObjectKey(claim.namespace(), claim.name()));
  }

  private static Decision unrelated(String node) {
    return new Decision(false, "no relationship found between node '" + node + "' and this object");
  }

  /// A mirror pod needs nothing: a node makes those itself, and could name any Secret in one.
  private static List<Need> needsOf(Pod pod) {
    String node = pod.spec().nodeName();
    List<Need> all = new ArrayList<>();
    if (!node.isEmpty() && !PodReferences.isMirror(pod)) {
      Map.of(
              "secrets", PodReferences.secrets(pod),
              "configmaps", PodReferences.configMaps(pod),
              "persistentvolumeclaims", PodReferences.claims(pod),
              "serviceaccounts", List.of(pod.spec().serviceAccountName()))
          .forEach(
              (resource, names) ->
                  names.forEach(
                      name ->
                          all.add(new Need(node, resource, new ObjectKey(pod.namespace(), name)))));
    }
    return all;
  }
}
