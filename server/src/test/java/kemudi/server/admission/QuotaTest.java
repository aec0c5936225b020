package kemudi.server.admission;

import static kemudi.server.admission.Tenant.claim;
import static kemudi.server.admission.Tenant.outcome;
import static kemudi.server.admission.Tenant.pod;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.Service;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Verb;
import kemudi.model.json.Json;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ResourceType;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuotaTest {
  @AutoClose static final TestServer SERVER = TestServer.whole();

  private final Client client = SERVER.client();
  private final Tenant tenant = new Tenant(SERVER);

  @ParameterizedTest
  @ValueSource(strings = {"pods", "secrets"})
  void ofManyCreatesAtOnceExactlyAsManyAsFitSucceed(String resource) {
    quota("hard: {%s: 7}".formatted(resource));
    List<String> outcomes =
        IntStream.range(0, 60)
            .boxed()
            .gather(
                Gatherers.mapConcurrent(
                    60,
                    i ->
                        resource.equals("pods")
                            ? tenant.attempt(Pod.TYPE, "p" + i, pod("", ""))
                            : tenant.attempt(Secret.TYPE, "s" + i, "")))
            .toList();
    assertThat(outcomes).filteredOn("allowed"::equals).hasSize(7);
    assertThat(outcomes).filteredOn(each -> each.contains("exceeded quota")).hasSize(53);
    awaitUsed("{%s=7}".formatted(resource));
  }

  @Test
  void computeMustBeStatedAndIsFreedWhenAPodEnds() {
    quota("hard: {cpu: 1, limits.memory: 1Gi, count/pods: 5}");
    assertThat(tenant.attempt(Pod.TYPE, "a", pod("", "")))
        .isEqualTo(
            "403 pods \"a\" is forbidden: failed quota: q: must specify cpu for: app; limits.memory for: app");
    String big = pod("limits: {cpu: 600m, memory: 512Mi}", "nodeName: elsewhere");
    Pod first = tenant.create(Pod.TYPE, "a", big);
    assertThat(tenant.attempt(Pod.TYPE, "b", big))
        .isEqualTo(
            "403 pods \"b\" is forbidden: exceeded quota: q, requested: cpu=600m, used: cpu=600m, limited: cpu=1");
    Json bigger =
        YamlReader.readObject(
            "spec: {containers: [{name: app, resources: {requests: {cpu: 2}, limits: {cpu: 2}}}]}");
    assertThat(
            outcome(
                () -> client.patch(Pod.TYPE, first.key(), "resize", PatchType.STRATEGIC, bigger)))
        .contains("requested: cpu=1400m");

    client.patch(
        Pod.TYPE,
        first.key(),
        "status",
        PatchType.MERGE,
        YamlReader.readObject("status: {phase: Succeeded}"));
    assertThat(tenant.attempt(Pod.TYPE, "b", big)).isEqualTo("allowed");
    awaitUsed("{count/pods=2, cpu=600m, limits.memory=512Mi}");
  }

  @Test
  void dryRunsAndFailedWritesCostNothingAndADeletionFreesAtOnce() {
    quota("hard: {secrets: 2}");
    Secret first = tenant.create(Secret.TYPE, "a", "");
    client.send(
        Call.of(Verb.CREATE, Secret.TYPE, tenant.key(""))
            .withParameter("dryRun", "All")
            .withBody(tenant.object(Secret.TYPE, "dry", "").json()));
    assertThat(tenant.attempt(Secret.TYPE, "a", "")).startsWith("409");
    assertThat(tenant.attempt(Secret.TYPE, "b", "")).isEqualTo("allowed");
    assertThat(tenant.attempt(Secret.TYPE, "c", "")).startsWith("403");
    client.delete(first);
    assertThat(tenant.attempt(Secret.TYPE, "c", "")).isEqualTo("allowed");
    client.delete(Secret.TYPE, tenant.key("b"), DeleteOptions.EMPTY);
    awaitUsed("{secrets=1}");
  }

  @Test
  void aPodWhoseNodeNeverAnswersIsWrittenOff() {
    quota("hard: {pods: 1}");
    tenant.create(Pod.TYPE, "a", pod("", "nodeName: elsewhere, terminationGracePeriodSeconds: 2"));
    client.delete(Pod.TYPE, tenant.key("a"), DeleteOptions.EMPTY);
    awaitUsed("{pods=1}");
    assertThat(tenant.attempt(Pod.TYPE, "b", pod("", ""))).contains("exceeded quota");
    SERVER.timers().advance(Duration.ofSeconds(5));
    assertThat(tenant.attempt(Pod.TYPE, "b", pod("", ""))).isEqualTo("allowed");
  }

  @Test
  void aRetiredVersionIsNoWayAroundAQuota() {
    quota("hard: {count/deployments.apps: 0}");
    var retired = ResourceType.dynamic("extensions", "v1beta1", "Deployment", "deployments", true);
    assertThat(
            tenant.attempt(
                retired,
                "a",
                "spec: {template: {metadata: {labels: {a: b}}, " + pod("", "") + "}}"))
        .contains("exceeded quota");
  }

  @Test
  void claimsAndServicesAreMeasured() {
    quota(
        "hard: {requests.storage: 5Gi, gold.storageclass.storage.k8s.io/requests.storage: 1Gi, services.nodeports: 1}");
    assertThat(
            tenant.attempt(PersistentVolumeClaim.TYPE, "a", claim("2Gi", "storageClassName: gold")))
        .contains("requested: gold.storageclass.storage.k8s.io/requests.storage=2Gi");
    tenant.create(PersistentVolumeClaim.TYPE, "a", claim("2Gi", "storageClassName: tin"));
    Service service =
        tenant.create(Service.TYPE, "a", "spec: {ports: [{name: a, port: 1}, {name: b, port: 2}]}");
    assertThat(outcome(() -> client.update(service.editSpec(spec -> spec.withType("NodePort")))))
        .contains("requested: services.nodeports=2");
    awaitUsed(
        "{gold.storageclass.storage.k8s.io/requests.storage=0, requests.storage=2Gi, services.nodeports=0}");
  }

  @Test
  void aCustomKindThatComesLaterIsCountedThroughEveryVersion() {
    quota("hard: {count/widgets.example.com: 1}");
    tenant.create(
        CustomResourceDefinition.TYPE,
        "widgets.example.com",
        """
        spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [
          {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}},
          {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}]}""");
    awaitUsed("{count/widgets.example.com=0}");
    tenant.create(Widgets.TYPE, "a", "");
    assertThat(
            tenant.attempt(
                ResourceType.dynamic("example.com", "v2", "Widget", "widgets", true), "b", ""))
        .contains("exceeded quota");
    awaitUsed("{count/widgets.example.com=1}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      scopes: [Terminating]    |                  | activeDeadlineSeconds: 5 | true
      scopes: [Terminating]    |                  |                          | false
      scopes: [NotTerminating] |                  |                          | true
      scopes: [BestEffort]     | limits: {cpu: 1} |                          | false
      scopes: [NotBestEffort]  | limits: {cpu: 1} |                          | true
      scopes: [CrossNamespacePodAffinity] | | affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, namespaces: [b]}]}} | true
      scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [system-node-critical]}]} | | priorityClassName: system-node-critical | true
      scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]} | | | false
      """)
  void scopesChooseThePodsThatCount(String scope, String resources, String spec, boolean counts) {
    quota("hard: {pods: 0}, " + scope);
    assertThat(
            tenant.attempt(
                Pod.TYPE, "a", pod(Objects.toString(resources, ""), Objects.toString(spec, ""))))
        .contains(counts ? "exceeded quota" : "allowed");
  }

  private void quota(String spec) {
    tenant.create(ResourceQuota.TYPE, "q", "spec: {" + spec + "}");
  }

  private void awaitUsed(String used) {
    eventually(
        () ->
            assertThat(
                    new TreeMap<>(client.get(ResourceQuota.TYPE, tenant.key("q")).status().used()))
                .hasToString(used));
  }
}
