package kemudi.server.apply;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import kemudi.model.client.PatchType;
import kemudi.model.json.Json;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ApplyThroughApiTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();

  private static final String DEPLOYMENT =
      """
      apiVersion: apps/v1
      kind: Deployment
      spec:
        replicas: 2
        selector: {matchLabels: {a: b}}
        template:
          metadata: {creationTimestamp: null, labels: {a: b}}
          spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 0.5}}}]}
      """;

  private static TestServer.Answer patch(String target, PatchType type, String body) {
    return SERVER.call(
        "PATCH",
        "/apis/apps/v1/namespaces/default/deployments/" + target,
        body,
        "Content-Type",
        type.contentType());
  }

  private static String scale(int replicas) {
    return "{apiVersion: autoscaling/v1, kind: Scale, spec: {replicas: " + replicas + "}}";
  }

  @Test
  void applyingTheSameAgainStoresNothing() {
    TestServer.Answer created = patch("same?fieldManager=m", PatchType.APPLY, DEPLOYMENT);
    SERVER.timers().advance(Duration.ofSeconds(5));
    assertThat(created.code()).isEqualTo(201);
    assertThat(patch("same?fieldManager=m", PatchType.APPLY, DEPLOYMENT).json())
        .isEqualTo(created.json());
  }

  @Test
  void scalingTakesTheReplicas() {
    patch("scaled?fieldManager=m", PatchType.APPLY, DEPLOYMENT);
    patch("scaled/scale?fieldManager=autoscaler", PatchType.MERGE, "{\"spec\":{\"replicas\":3}}");
    assertThat(patch("scaled?fieldManager=m", PatchType.APPLY, DEPLOYMENT).json().string("message"))
        .endsWith(
            "conflict with \"autoscaler\" with subresource \"scale\" using apps/v1: .spec.replicas");
  }

  @Test
  void anApplyToTheScaleConflictsUnlessForced() {
    patch("applied?fieldManager=m", PatchType.APPLY, DEPLOYMENT);
    assertThat(patch("applied/scale?fieldManager=s", PatchType.APPLY, scale(3)).code())
        .isEqualTo(409);
    assertThat(
            patch("applied/scale?fieldManager=s&force=true", PatchType.APPLY, scale(3))
                .json()
                .at("spec", "replicas"))
        .isEqualTo(Json.of(3));
    assertThat(
            patch("applied?fieldManager=m", PatchType.APPLY, DEPLOYMENT).json().string("message"))
        .endsWith("conflict with \"s\" with subresource \"scale\": .spec.replicas");
  }

  @Test
  void anAutoscalersOwnersMeetAcrossItsVersions() {
    String percent = "targetCPUUtilizationPercentage: 50";
    String metrics =
        "metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]";
    assertThat(autoscale("v1", "a", percent).code()).isEqualTo(201);
    assertThat(autoscale("v2", "b", metrics.replace("70", "50")).code()).isEqualTo(200);
    assertThat(autoscale("v2", "b", metrics).json().string("message"))
        .endsWith("conflict with \"a\": .spec.targetCPUUtilizationPercentage");
    assertThat(autoscale("v2", "b&force=true", metrics).body())
        .contains("f:metrics")
        .doesNotContain("f:targetCPU");
    assertThat(autoscale("v1", "a", percent).json().string("message"))
        .endsWith("conflict with \"b\": .spec.metrics");
  }

  private static TestServer.Answer autoscale(String version, String manager, String spec) {
    return SERVER.call(
        "PATCH",
        "/apis/autoscaling/%s/namespaces/default/horizontalpodautoscalers/h?fieldManager=%s"
            .formatted(version, manager),
        "{apiVersion: autoscaling/%s, kind: HorizontalPodAutoscaler, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}, %s}}"
            .formatted(version, spec),
        "Content-Type",
        "application/apply-patch+yaml");
  }
}
