package kemudi.server.scheduler.decide;

import static kemudi.server.controllers.Samples.cpu;
import static kemudi.server.controllers.Samples.node;
import static kemudi.server.controllers.Samples.object;
import static kemudi.server.controllers.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.model.lifecycle.Allocation;
import kemudi.model.value.Quantity;
import kemudi.model.workload.Taints;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Nodes `a` and `b` are in zone 1 and `c` in zone 2. Among equals the first wins.
class PlacementTest {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
  private static final String ON_A = "nodeSelector: {host: a}, ";

  record Row(
      String name, UnaryOperator<Node> changeToA, List<Pod> residents, Pod pod, String expected) {
    Row(String name, List<Pod> residents, Pod pod, String expected) {
      this(name, node -> node, residents, pod, expected);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static List<Row> filters() {
    return List.of(
        new Row(
            "cordoned",
            node -> node.editSpec(spec -> spec.withUnschedulable(true)),
            List.of(),
            web(ON_A),
            "1 node(s) were unschedulable, 2 node(s) didn't match Pod's node affinity/selector"),
        new Row(
            "not ready, and not yet tainted",
            node -> node.editStatus(status -> status.withConditions(List.of())),
            List.of(),
            web(""),
            "b"),
        new Row(
            "tainted",
            taint("NoSchedule"),
            List.of(),
            web(ON_A),
            "1 node(s) had untolerated taint {gpu: big}, 2 node(s) didn't match Pod's node affinity/selector"),
        new Row(
            "tolerated",
            taint("NoSchedule"),
            List.of(),
            web("tolerations: [{key: gpu, value: big}]"),
            "a"),
        new Row("an exact fit", List.of(on("a", "db", cpu("1"))), web(ON_A + cpu("1")), "a"),
        new Row(
            "too large",
            List.of(),
            web("containers: [{resources: {requests: {cpu: '3', example.com/gpu: '1'}}}]"),
            "3 Insufficient cpu, 3 Insufficient example.com/gpu"),
        new Row(
            "too many",
            node -> node.editStatus(status -> status.putInAllocatable("pods", Quantity.ZERO)),
            List.of(),
            web(""),
            "b"),
        new Row(
            "a port is taken",
            List.of(
                on("a", "db", port("TCP", "")),
                on("b", "db", port("TCP", "10.0.0.1")),
                on("c", "db", port("UDP", ""))),
            web(port("TCP", "10.0.0.1")),
            "c"),
        new Row(
            "a port of another address is free",
            List.of(on("a", "db", port("TCP", "10.0.0.2"))),
            web(ON_A + port("TCP", "10.0.0.1")),
            "a"),
        new Row(
            "affinity is by domain",
            List.of(on("a", "db", cpu("2"))),
            web(required("podAffinity", "zone", "db") + cpu("1")),
            "b"),
        new Row(
            "the first of a group starts it",
            List.of(),
            web(required("podAffinity", "zone", "web")),
            "a"),
        new Row(
            "affinity stays in its namespace",
            List.of(on("a", "db", "").editMetadata(metadata -> metadata.withNamespace("other"))),
            web(required("podAffinity", "zone", "db")),
            "3 node(s) didn't match pod affinity rules"),
        new Row(
            "anti-affinity holds both ways",
            List.of(
                on("a", "db", ""), on("c", "cache", required("podAntiAffinity", "host", "web"))),
            web(required("podAntiAffinity", "zone", "db")),
            "1 node(s) didn't satisfy existing pods anti-affinity rules, 2 node(s) didn't match pod anti-affinity rules"),
        new Row(
            "spread over zones",
            List.of(on("a", "web", "")),
            web(spread("zone", "DoNotSchedule", "")),
            "c"),
        new Row(
            "spread counts only nodes that the pod accepts",
            List.of(on("a", "web", "")),
            web(ON_A + spread("zone", "DoNotSchedule", "")),
            "a"),
        new Row(
            "too few domains",
            List.of(on("a", "web", ""), on("c", "web", "")),
            web(spread("zone", "DoNotSchedule", "minDomains: 3")),
            "3 node(s) didn't match pod topology spread constraints"),
        new Row(
            "no such label",
            List.of(),
            web(spread("rack", "DoNotSchedule", "")),
            "3 node(s) didn't match pod topology spread constraints (missing required label)"));
  }

  static List<Row> scores() {
    return List.of(
        new Row(
            "the emptiest node",
            List.of(on("a", "db", cpu("1")), on("b", "db", ""), on("c", "db", cpu("500m"))),
            web(""),
            "b"),
        new Row(
            "replicas part before nodes fill",
            List.of(replica(on("a", "web", "")), on("c", "db", cpu("1"))),
            replica(web("")),
            "c"),
        new Row("a soft taint", taint("PreferNoSchedule"), List.of(), web(""), "b"),
        new Row(
            "a preferred node",
            List.of(on("c", "db", cpu("1"))),
            web(
                "affinity: {nodeAffinity: {"
                    + PREFERRED
                    + ": [{weight: 1, preference: {matchExpressions: [{key: host, operator: In, values: [c]}]}}]}}"),
            "c"),
        new Row(
            "preferred company",
            List.of(on("b", "db", "")),
            web(preferred("podAffinity", "host", "db")),
            "b"),
        new Row(
            "a resident's dislike",
            List.of(on("a", "db", preferred("podAntiAffinity", "zone", "web"))),
            web(""),
            "c"),
        new Row(
            "a soft spread",
            List.of(on("a", "web", ""), on("c", "db", "")),
            web(spread("zone", "ScheduleAnyway", "")),
            "c"));
  }

  static List<Row> preemption() {
    Pod urgent = web("priority: 10, " + cpu("1"));
    return List.of(
        new Row(
            "spares all that it can",
            List.of(
                on("a", "low", "priority: 1, " + cpu("1")),
                on("a", "mid", "priority: 2, " + cpu("1"))),
            web(ON_A + "priority: 10, " + cpu("1")),
            "a without [low]"),
        new Row(
            "takes the least important",
            List.of(full("a", "mid", 5), full("b", "low", 1), full("c", "top", 20)),
            urgent,
            "b without [low]"),
        new Row(
            "goes round a budget",
            List.of(full("a", "mid", 5), full("b", "guarded", 1), full("c", "top", 20)),
            urgent,
            "a without [mid]"),
        new Row(
            "breaks a budget if it must",
            List.of(full("a", "top", 20), full("b", "guarded", 1), full("c", "top", 20)),
            urgent,
            "b without [guarded]"),
        new Row(
            "never an equal",
            List.of(full("a", "x", 10), full("b", "x", 10), full("c", "x", 10)),
            urgent,
            "3 Insufficient cpu"),
        new Row(
            "not if it says Never",
            List.of(full("a", "x", 1), full("b", "x", 1), full("c", "x", 1)),
            urgent.editSpec(spec -> spec.withPreemptionPolicy("Never")),
            "3 Insufficient cpu"),
        new Row(
            "not in vain",
            List.of(full("a", "x", 1)),
            web("priority: 10, " + cpu("3")),
            "3 Insufficient cpu"),
        new Row(
            "for anti-affinity",
            List.of(on("a", "db", ""), on("a", "cache", "")),
            web(ON_A + required("podAntiAffinity", "host", "db") + "priority: 10"),
            "a without [db]"));
  }

  @ParameterizedTest
  @MethodSource({"filters", "scores", "preemption"})
  void decides(Row row) {
    List<Host> hosts =
        Stream.of(row.changeToA().apply(zoned("a", "1")), zoned("b", "1"), zoned("c", "2"))
            .map(
                node ->
                    Host.of(
                        node,
                        row.residents().stream()
                            .filter(pod -> pod.spec().nodeName().equals(node.name()))
                            .map(Tenant::of)
                            .toList()))
            .toList();
    PodDisruptionBudget budget =
        object(
            PodDisruptionBudget.TYPE, "guard", "spec: {selector: {matchLabels: {app: guarded}}}");

    String outcome =
        switch (Placement.decide(
            Tenant.of(row.pod()),
            "",
            new Snapshot(hosts, Map.of(), _ -> Map.of(), _ -> List.of(budget), Storage.NONE))) {
          case Decision.Bind(String node) -> node;
          case Decision.Provide provide -> "volumes on " + provide.node();
          case Decision.Wait(String message, String node, List<Pod> victims) ->
              node.isEmpty()
                  ? message.replaceAll("^0/3 nodes are available: |\\. preemption: .*", "")
                  : node + " without " + victims.stream().map(Pod::name).toList();
        };
    assertThat(outcome).isEqualTo(row.expected());
  }

  /// Nodes in two zones, each with a pod that keeps away from its own kind and nothing else.
  private static Snapshot crowd(int nodes) {
    Pod db = on("n", "db", "");
    Pod web = replica(on("n", "web", ""));
    List<Host> hosts = new ArrayList<>();
    for (int i = 0; i < nodes; i++) {
      Pod other = on("n" + i, "app" + i, required("podAntiAffinity", "host", "app" + i));
      List<Pod> pods = i < 2 ? List.of(other, db, web) : List.of(other);
      hosts.add(Host.of(zoned("n" + i, "" + i % 2), pods.stream().map(Tenant::of).toList()));
    }
    return new Snapshot(hosts, Map.of(), _ -> Map.of(), _ -> List.of(), Storage.NONE);
  }

  @Test
  void aDecisionCostsNoMoreAmongTenTimesTheNodesAndPods() {
    Snapshot few = crowd(150);
    Snapshot many = crowd(1500);
    for (String spec :
        List.of(
            "",
            required("podAffinity", "zone", "db"),
            required("podAntiAffinity", "host", "web"),
            preferred("podAntiAffinity", "host", "web"),
            spread("host", "DoNotSchedule", ""),
            spread("zone", "DoNotSchedule", ""),
            spread("zone", "ScheduleAnyway", ""),
            "affinity: {nodeAffinity: {"
                + REQUIRED
                + ": {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n99]}]}]}}}")) {
      Tenant pod = Tenant.of(replica(web(spec)));

      assertThat(Placement.decide(pod, "", many)).as(spec).isInstanceOf(Decision.Bind.class);
      assertThat(Allocation.of(() -> Placement.decide(pod, "", many)))
          .as(spec)
          .isLessThan(Allocation.of(() -> Placement.decide(pod, "", few)) * 3 / 2);
    }
  }

  @Test
  void theOneNodeThatIsRequiredOrPreferredIsFoundAmongMany() {
    Snapshot many = crowd(400);
    for (String node : List.of("n0", "n200", "n399")) {
      String liking =
          "affinity: {nodeAffinity: {"
              + PREFERRED
              + ": [{weight: 1, preference: {matchExpressions: [{key: host, operator: In, values: ["
              + node
              + "]}]}}]}}";
      for (String spec : List.of("nodeSelector: {host: " + node + "}", liking)) {
        assertThat(Placement.decide(Tenant.of(web(spec)), "", many))
            .isEqualTo(new Decision.Bind(node));
      }
    }
  }

  private static Node zoned(String name, String zone) {
    return node(name)
        .editMetadata(
            metadata ->
                metadata
                    .putInLabels("zone", zone)
                    .putInLabels("topology.kubernetes.io/zone", zone));
  }

  private static UnaryOperator<Node> taint(String effect) {
    return node ->
        node.editSpec(spec -> spec.addToTaints(Taints.of("gpu", effect).withValue("big")));
  }

  private static Pod web(String spec) {
    return pod("new", "web", spec);
  }

  private static Pod on(String node, String app, String spec) {
    return pod(app, app, "nodeName: " + node + ", " + spec)
        .editMetadata(metadata -> metadata.withUid(node + app));
  }

  private static Pod full(String node, String app, int priority) {
    return on(node, app, "priority: " + priority + ", " + cpu("2"));
  }

  private static Pod replica(Pod pod) {
    return pod.editMetadata(
        metadata ->
            metadata.addToOwnerReferences(
                OwnerReference.EMPTY.withUid("set").withController(true)));
  }

  private static String port(String protocol, String address) {
    return "containers: [{ports: [{hostPort: 80, protocol: "
        + protocol
        + ", hostIP: '"
        + address
        + "'}]}]";
  }

  private static String term(String key, String app) {
    return "{topologyKey: " + key + ", labelSelector: {matchLabels: {app: " + app + "}}}";
  }

  private static String required(String kind, String key, String app) {
    return "affinity: {" + kind + ": {" + REQUIRED + ": [" + term(key, app) + "]}}, ";
  }

  private static String preferred(String kind, String key, String app) {
    return "affinity: {"
        + kind
        + ": {"
        + PREFERRED
        + ": [{weight: 1, podAffinityTerm: "
        + term(key, app)
        + "}]}}";
  }

  private static String spread(String key, String when, String more) {
    return "topologySpreadConstraints: [{maxSkew: 1, topologyKey: "
        + key
        + ", whenUnsatisfiable: "
        + when
        + ", labelSelector: {matchLabels: {app: web}}, "
        + more
        + "}]";
  }
}
