package kemudi.server.kinds.apps;

import static kemudi.server.kinds.Variants.assertHas;
import static kemudi.server.kinds.Variants.blamed;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import kemudi.model.api.apps.ControllerRevision;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.client.Query;
import kemudi.model.object.AnyResource;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.TestServer;
import kemudi.server.kinds.Variants;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppsKindsTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();
  private static final String TEMPLATE =
      "template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}";
  private static final String SPEC =
      "spec: {selector: {matchLabels: {app: web}}, " + TEMPLATE + "}";

  private static Variants<?> kind(String name) {
    return switch (name) {
      case "deploy" -> Variants.of(SERVER, Deployment.TYPE, SPEC);
      case "rs" -> Variants.of(SERVER, ReplicaSet.TYPE, SPEC);
      case "sts" -> Variants.of(SERVER, StatefulSet.TYPE, SPEC);
      case "ds" -> Variants.of(SERVER, DaemonSet.TYPE, SPEC);
      case "rc" -> Variants.of(SERVER, ReplicationController.TYPE, "spec: {" + TEMPLATE + "}");
      default -> Variants.of(SERVER, ControllerRevision.TYPE, "{revision: 1, data: {a: b}}");
    };
  }

  private static <T extends Resource<T>> T changed(
      Variants<T> kind, String subresource, String patch) {
    return kind.patch(kind.create("{}"), subresource, patch);
  }

  private static <T extends Resource<T>> String row(Variants<T> kind) {
    return kind.row(kind.create("{}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      deploy | spec: {replicas: 1, progressDeadlineSeconds: 600, strategy: {rollingUpdate: {maxSurge: 25%}}} | 0/1 0 0 web web app=web
      rs | spec: {replicas: 1, template: {spec: {restartPolicy: Always}}} | 1 0 0 web web app=web
      sts | spec: {podManagementPolicy: OrderedReady, updateStrategy: {rollingUpdate: {partition: 0}}} | 0/1 web web
      ds | spec: {updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}} | 0 0 0 0 0 <none> web web app=web
      rc | {metadata: {labels: {app: web}}, spec: {replicas: 1, selector: {app: web}}} | 1 0 0 web web app=web
      """)
  void fillsInDefaultsAndShowsARow(String kind, String defaults, String row) {
    assertHas(kind(kind).dryRun("{}"), defaults);
    assertThat(row(kind(kind))).isEqualTo(row);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      deploy | spec: {selector: null, replicas: -1} | spec.replicas spec.selector spec.template.metadata.labels
      deploy | spec: {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}} | spec.strategy.rollingUpdate.maxUnavailable
      deploy | spec: {strategy: {type: Recreate, rollingUpdate: {}}, minReadySeconds: 600} | spec.progressDeadlineSeconds spec.strategy.rollingUpdate
      rs | spec: {template: {spec: {restartPolicy: Never}}} | spec.template.spec.restartPolicy
      sts | {metadata: {name: a.b}, spec: {serviceName: A}} | metadata.name spec.serviceName
      sts | spec: {volumeClaimTemplates: [{metadata: {name: a}}]} | spec.volumeClaimTemplates[0].spec.accessModes spec.volumeClaimTemplates[0].spec.resources[storage]
      ds | spec: {updateStrategy: {rollingUpdate: {maxSurge: 1}}} | spec.updateStrategy.rollingUpdate.maxSurge
      rc | spec: {template: null} | spec.selector spec.template
      revision | {revision: -1, data: null} | data revision
      """)
  void blamesWhatIsWrong(String kind, String change, String expected) {
    assertThat(blamed(() -> kind(kind).dryRun(change))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      deploy | '' | spec: {selector: {matchExpressions: [{key: app, operator: Exists}]}} | spec.selector
      deploy | status | status: {replicas: 1, readyReplicas: 2} | status.readyReplicas
      sts | '' | spec: {serviceName: other} | spec
      sts | scale | spec: {replicas: 3} | -
      rc | '' | spec: {selector: {app: next}, template: {metadata: {labels: {app: next}}}} | -
      revision | '' | data: {a: c} | data
      """)
  void guardsUpdates(String kind, String subresource, String change, String expected) {
    assertThat(blamed(() -> changed(kind(kind), subresource, change))).isEqualTo(expected);
  }

  @Test
  void aDaemonSetCountsTheChangesOfItsTemplateAlone() {
    String count = "deprecated.daemonset.template.generation";
    assertThat(changed(kind("ds"), "", "spec: {minReadySeconds: 1}").annotations())
        .containsEntry(count, "1");
    assertThat(changed(kind("ds"), "", "spec: {template: {spec: {hostname: a}}}").annotations())
        .containsEntry(count, "2");
  }

  @ParameterizedTest
  @CsvSource({
    "extensions,v1beta1,Deployment",
    "extensions,v1beta1,DaemonSet",
    "apps,v1beta1,StatefulSet",
    "apps,v1beta2,ReplicaSet"
  })
  void storesARetiredVersionAsAppsV1(String group, String version, String kind) {
    String resource = kind.toLowerCase(Locale.ROOT) + "s";
    var old =
        Variants.of(
            SERVER,
            ResourceType.dynamic(group, version, kind, resource, true),
            "spec: {templateGeneration: 1, " + TEMPLATE + "}");
    assertThat(old.warnings("{}"))
        .singleElement()
        .asString()
        .contains("apiVersion: apps/v1", "matchLabels");
    AnyResource created = old.create("{}");
    AnyResource replaced =
        SERVER
            .client()
            .update(
                old.with(
                    "{metadata: {name: "
                        + created.name()
                        + "}, spec: {template: {metadata: {labels: {track: new}}}}}"));
    assertHas(replaced, "{apiVersion: " + group + "/" + version + ", metadata: {generation: 2}}");
    assertHas(
        SERVER
            .client()
            .get(ResourceType.dynamic("apps", "v1", kind, resource, true), created.key()),
        "{apiVersion: apps/v1, spec: {selector: {matchLabels: {app: web, track: null}}}}");
    assertThat(Variants.refusal(() -> SERVER.client().list(old.type(), Query.ALL)).code())
        .isEqualTo(405);
  }
}
