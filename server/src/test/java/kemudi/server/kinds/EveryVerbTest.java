package kemudi.server.kinds;

import static kemudi.server.kinds.Variants.assertHas;
import static kemudi.server.kinds.Variants.blamed;
import static kemudi.server.kinds.Variants.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.client.Verb;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.workload.StatusConditions;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Takes an object of each kind through every verb that the kind has.
class EveryVerbTest {
  @AutoClose private static final TestServer server = TestServer.api();
  private final Client client = server.client();
  private final String mark = UUID.randomUUID().toString();
  private final Query marked = Query.ALL.withLabels(Selector.parse("mark=" + mark));

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          account         | automountServiceAccountToken: false
          address         | metadata: {annotations: {a: b}}
          attachment      | metadata: {annotations: {a: b}}
          budget          | spec: {minAvailable: 2}
          claim           | metadata: {annotations: {a: b}}
          config-map      | data: {a: b}
          controller      | spec: {replicas: 2}
          cron-job        | spec: {suspend: true}
          csi-capacity    | capacity: 20Gi
          csi-driver      | spec: {requiresRepublish: true}
          csi-node        | metadata: {annotations: {a: b}}
          csi-volume      | spec: {persistentVolumeReclaimPolicy: Retain}
          daemon-set      | spec: {minReadySeconds: 2}
          deployment      | spec: {replicas: 2}
          endpoints       | subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 1, protocol: TCP}]}]
          event           | message: again
          flow            | spec: {matchingPrecedence: 9}
          ingress         | spec: {ingressClassName: other}
          ingress-class   | metadata: {annotations: {a: b}}
          job             | spec: {suspend: true}
          lease           | spec: {holderIdentity: me}
          level           | spec: {limited: {lendablePercent: 5}}
          limits          | spec: {limits: [{type: Pod, max: {cpu: '1'}}]}
          mutating        | metadata: {annotations: {a: b}}
          namespace       | metadata: {annotations: {a: b}}
          new-event       | series: {count: 2, lastObservedTime: '2026-01-02T00:00:00.000000Z'}
          node            | spec: {unschedulable: true}
          pod             | spec: {activeDeadlineSeconds: 5}
          policy          | spec: {failurePolicy: Ignore}
          policy-binding  | spec: {validationActions: [Warn]}
          priority        | description: other
          quota           | spec: {hard: {pods: '3'}}
          replica-set     | spec: {replicas: 2}
          revision        | revision: 2
          runtime         | metadata: {annotations: {a: b}}
          secret          | data: {a: Yg==}
          service         | spec: {selector: {a: b}}
          service-range   | metadata: {annotations: {a: b}}
          signing-request | metadata: {annotations: {a: b}}
          slice           | endpoints: [{addresses: [192.0.2.1], conditions: {ready: true}}]
          stateful-set    | spec: {replicas: 2}
          storage-class   | allowVolumeExpansion: false
          template        | template: {spec: {hostname: b}}
          validating      | metadata: {annotations: {a: b}}
          """)
  void isCreatedListedWatchedChangedAndDeleted(String name, String change)
      throws InterruptedException {
    Sample sample = sample(name);
    ResourceType<?> type = sample.type();
    String start = client.list(type, marked).resourceVersion();
    JsonObject created = sample.create();
    assertThat(send(Verb.GET, sample, "")).isEqualTo(created);
    assertThat(client.list(type, marked).items()).map(Resource::key).containsExactly(sample.key());

    JsonObject patched = patch(sample, "", change);
    assertHas(type.view(patched), change);
    JsonObject replaced =
        client.send(
            Call.of(Verb.UPDATE, type, sample.key())
                .withBody(
                    patched.edit(
                        "metadata",
                        metadata -> metadata.edit("labels", all -> all.with("put", "yes")))));
    assertThat(type.view(replaced).labels()).containsEntry("put", "yes");

    try (Watch watch = client.watch(type, marked, start)) {
      assertThat(List.of(watch.next(), watch.next(), watch.next()))
          .containsExactly(
              new WatchEvent(WatchEvent.Type.ADDED, created),
              new WatchEvent(WatchEvent.Type.MODIFIED, patched),
              new WatchEvent(WatchEvent.Type.MODIFIED, replaced));
    }

    send(Verb.DELETE, sample, "");
    assertGone(type);
    if (!name.equals("namespace")) {
      sample(name).create();
      client.send(
          Call.of(
              Verb.DELETECOLLECTION,
              type,
              Query.in(sample.key().namespace()).withLabels(Selector.parse("mark=" + mark))));
      assertGone(type);
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          attachment      | attached: true
          budget          | disruptedPods: {a: '2026-01-01T00:00:00Z'}
          controller      | replicas: 1
          cron-job        | lastScheduleTime: '2026-01-01T00:00:00Z'
          csi-volume      | message: odd
          ingress         | loadBalancer: {ingress: [{ip: 192.0.2.1}]}
          pod             | message: odd
          policy          | observedGeneration: 1
          quota           | hard: {pods: '3'}
          service         | loadBalancer: {ingress: [{hostname: a.example}]}
          """)
  void itsStatusIsPatchedReadAndReplaced(String name, String fields) {
    writeStatus(name, fields, written -> assertHas(written, "status: {" + fields + "}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "claim",
        "daemon-set",
        "deployment",
        "flow",
        "job",
        "level",
        "namespace",
        "node",
        "replica-set",
        "signing-request",
        "stateful-set"
      })
  void itsConditionsArePatchedReadAndReplaced(String name) {
    writeStatus(
        name,
        "conditions: [{type: Odd, status: 'True'}]",
        written -> assertThat(StatusConditions.isTrue(written, "Odd")).isTrue());
  }

  private void writeStatus(String name, String fields, Consumer<Resource<?>> check) {
    String status = "status: {" + fields + "}";
    Sample sample = sample(name);
    JsonObject created = sample.create();
    assertThat(patch(sample, "", status).get("status")).isEqualTo(created.get("status"));

    JsonObject patched = patch(sample, "status", status);
    check.accept(sample.type().view(patched));
    assertThat(send(Verb.GET, sample, "status")).isEqualTo(patched);

    Sample other = sample(name);
    other.create();
    check.accept(sample.type().view(other.with("/status", "{" + fields + "}").update("status")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"controller", "deployment", "replica-set", "stateful-set"})
  void itsScaleIsReadReplacedAndPatched(String name) {
    Sample sample = sample(name);
    sample.create();
    JsonObject scale = send(Verb.GET, sample, "scale");
    assertThat(scale.object("status").string("selector")).isEqualTo("app=a");
    client.send(
        Call.of(Verb.UPDATE, sample.type(), sample.key())
            .withSubresource("scale")
            .withBody(scale.edit("spec", spec -> spec.with("replicas", 2))));
    assertThat(send(Verb.GET, sample, "").object("spec").integer("replicas")).isEqualTo(2);
    patch(sample, "scale", "spec: {replicas: 4}");
    assertThat(send(Verb.GET, sample, "").object("spec").integer("replicas")).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"config-map", "secret"})
  void dataNeedsKeysAndMayBeFrozen(String name) {
    assertThat(blamed(sample(name).with("/data", "{'': Yg==}")::create)).isEqualTo("data[]");
    Sample frozen = sample(name).with("/immutable", "true").stored();
    assertThat(blamed(() -> patch(frozen, "", "data: {a: Yg==}"))).isEqualTo("data");
    assertThat(blamed(() -> patch(frozen, "", "immutable: false"))).isEqualTo("immutable");
    assertThat(blamed(() -> patch(frozen, "", "metadata: {labels: {a: b}}"))).isEqualTo("-");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mutating", "validating"})
  void aWebhooksMatchConditionsAreCompiledOnEachWrite(String name) {
    String expression = "/webhooks/0/matchConditions/0/expression";
    Sample hook = sample(name);
    assertThat(refusal(hook.with(expression, "'... ['")::create))
        .hasMessageContaining("compilation failed");
    assertThat(hook.stored().with(expression, "'1 > 2'").update("").toString()).contains("1 > 2");
  }

  @Test
  void aNamespaceTakesAFinalizerThroughItsOwnDoor() {
    Namespace namespace = Namespace.TYPE.view(sample("namespace").create());
    Namespace held = namespace.editSpec(spec -> spec.addToFinalizers("example.com/hold"));
    assertThat(client.update(held, "finalize").spec().finalizers())
        .containsExactly("kubernetes", "example.com/hold");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /spec/volumes | [{name: v, csi: {driver: csi.example.com}}] | spec: {volumes: [{name: v, csi: {driver: csi.example.com}}]}
          /spec/containers/0/resources | {limits: {cpu: 1, memory: 1Gi}, requests: {cpu: 1, memory: 1Gi}} | status: {qosClass: Guaranteed}
          """)
  void aNewPodIsStoredWith(String pointer, String value, String expected) {
    Sample pod = sample("pod").with("/spec/automountServiceAccountToken", "false");
    assertHas(Pod.TYPE.view(pod.with(pointer, value).create()), expected);
  }

  private Sample sample(String name) {
    return Sample.named(server, name).with("/metadata/labels", "{mark: '" + mark + "'}");
  }

  private JsonObject send(Verb verb, Sample sample, String subresource) {
    return client.send(Call.of(verb, sample.type(), sample.key()).withSubresource(subresource));
  }

  private JsonObject patch(Sample sample, String subresource, String yaml) {
    return client.send(
        Call.of(Verb.PATCH, sample.type(), sample.key())
            .withSubresource(subresource)
            .withPatch(PatchType.MERGE, YamlReader.readObject(yaml)));
  }

  /// No controller runs here, so what a finalizer protects gets no further than being deleted.
  private void assertGone(ResourceType<?> type) {
    assertThat(client.list(type, marked).items())
        .allMatch(
            left ->
                left.isDeleting()
                    && (type.equals(Namespace.TYPE) || !left.metadata().finalizers().isEmpty()));
  }
}
