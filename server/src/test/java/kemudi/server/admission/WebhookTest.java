package kemudi.server.admission;

import static kemudi.server.admission.Tenant.outcome;
import static kemudi.server.admission.Tenant.pod;
import static kemudi.server.admission.WebhookServer.patch;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import kemudi.model.api.admissionregistration.MutatingWebhookConfiguration;
import kemudi.model.api.admissionregistration.ValidatingWebhookConfiguration;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.client.Verb;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookTest {
  @AutoClose static final TestServer SERVER = TestServer.api();

  private static final ResourceType<?> MUTATING = MutatingWebhookConfiguration.TYPE;
  private static final ResourceType<?> VALIDATING = ValidatingWebhookConfiguration.TYPE;
  private static final String DENIED =
      "400 admission webhook \"a.hooks.test\" denied the request without explanation";

  private final Client client = SERVER.client();
  private final Tenant tenant = new Tenant(SERVER);

  @AutoClose
  final WebhookServer hooks =
      new WebhookServer(SERVER.context().vertx(), "127.0.0.1", "hooks." + tenant.name + ".svc");

  @AfterEach
  void removeWebhooks() {
    List.of(MUTATING, VALIDATING)
        .forEach(type -> client.send(Call.of(Verb.DELETECOLLECTION, type, Query.ALL)));
  }

  @Test
  void anInjectedContainerGetsDefaultsAndATokenAndHasNoOwner() {
    register(
        MUTATING,
        "a",
        "",
        _ -> patch("{op: add, path: /spec/containers/-, value: {name: proxy, image: p}}"));
    Pod pod = tenant.create(Pod.TYPE, "a", pod("", ""));
    assertThat(pod.spec().containers())
        .hasSize(2)
        .allMatch(
            each -> each.volumeMounts().size() == 1 && each.imagePullPolicy().equals("Always"));
    assertThat(pod.spec().volumes()).hasSize(1);
    assertThat(pod.metadata().managedFields().toString()).contains("app").doesNotContain("proxy");
  }

  @Test
  void onlyAWebhookThatAsksIsCalledAgainAfterALaterChange() {
    List<String> calls = new CopyOnWriteArrayList<>();
    for (String name : List.of("a", "b", "c")) {
      register(
          MUTATING,
          name,
          name.equals("b") ? "" : "reinvocationPolicy: IfNeeded",
          _ -> {
            calls.add(name);
            return patch("{op: add, path: /data/" + name + ", value: x}");
          });
    }
    assertThat(tenant.create(ConfigMap.TYPE, "m", "data: {z: x}").data())
        .containsOnlyKeys("a", "b", "c", "z");
    assertThat(calls).containsExactly("a", "b", "c", "a");
    assertThat(hooks.connections).hasValue(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      | allowed: false, status: {code: 409, message: taken} | 409 admission webhook "a.hooks.test" denied the request: taken
      | allowed: true, uid: x | 500 Internal error occurred: failed calling webhook "a.hooks.test": received invalid webhook response: expected response.uid=
      | allowed: true, patch: W10= | validating webhook may not return response.patch
      | crash | the webhook answered with status 500
      failurePolicy: Ignore | crash | allowed
      failurePolicy: Ignore | allowed: false | denied the request without explanation
      admissionReviewVersions: [v9, v1beta1] | allowed: true, uid: x | allowed
      objectSelector: {matchLabels: {a: b}} | allowed: false | denied
      objectSelector: {matchLabels: {a: c}} | allowed: false | allowed
      namespaceSelector: {matchLabels: {tier: other}} | allowed: false | allowed
      rules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: ['*'], scope: Cluster}] | allowed: false | allowed
      rules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [configmaps/status]}] | allowed: false | allowed
      matchConditions: [{name: c, expression: "request.name == 'm'"}] | allowed: false | denied
      matchConditions: [{name: c, expression: 'object.x == 1'}, {name: d, expression: 'false'}] | allowed: false | allowed
      matchConditions: [{name: c, expression: 'object.x == 1'}] | allowed: true | 403 configmaps "m" is forbidden: expression 'object.x == 1' resulted in error: no such key: x
      """)
  void aRequestFaresAsTheWebhookAndItsSettingsSay(
      String settings, String response, String expected) {
    register(VALIDATING, "a", Objects.toString(settings, ""), _ -> response);
    assertThat(tenant.attempt(ConfigMap.TYPE, "m", "metadata: {labels: {a: b}}"))
        .contains(expected);
  }

  @Test
  void aDryRunIsReviewedAsOneAndWarningsReachTheClient() {
    register(VALIDATING, "a", "", _ -> "allowed: true, warnings: [careful]");
    TestServer.Answer answer =
        SERVER.call(
            "POST",
            "/api/v1/namespaces/" + tenant.name + "/configmaps?dryRun=All",
            "{\"metadata\": {\"name\": \"m\"}}",
            "Content-Type",
            "application/json");
    assertThat(answer.warnings()).containsExactly("299 - \"careful\"");
    JsonObject request = hooks.reviews.getFirst().object("request");
    assertThat(request.object("object").string("kind")).isEqualTo("ConfigMap");
    assertThat(request.without("uid").without("object").without("userInfo"))
        .isEqualTo(
            YamlReader.readObject(
                """
        {kind: &k {group: '', version: v1, kind: ConfigMap}, requestKind: *k, resource: &r {group: '', version: v1, resource: configmaps}, requestResource: *r,
         name: m, namespace: %s, operation: CREATE, oldObject: null, dryRun: true, options: {apiVersion: meta.k8s.io/v1, kind: CreateOptions, dryRun: [All]}}"""
                    .formatted(tenant.name)));
  }

  @Test
  void validatingWebhooksAreCalledTogether() {
    CompletableFuture<String> second = new CompletableFuture<>();
    register(VALIDATING, "a", "", _ -> second.join());
    register(VALIDATING, "b", "", _ -> "allowed: " + second.complete("allowed: true"));
    assertThat(tenant.attempt(ConfigMap.TYPE, "m", "")).isEqualTo("allowed");
  }

  @Test
  void aSilentWebhookTimesOut() {
    CompletableFuture<String> late = new CompletableFuture<>();
    register(VALIDATING, "a", "timeoutSeconds: 1", _ -> late.join());
    assertThat(tenant.attempt(ConfigMap.TYPE, "m", ""))
        .endsWith("/a?timeout=1s\": context deadline exceeded");
    late.complete("allowed: true");
  }

  @Test
  void aServiceIsCalledAtItsEndpointUnderItsOwnName() {
    tenant.create(Service.TYPE, "hooks", "spec: {type: ExternalName, externalName: 127.0.0.1}");
    String service =
        "service: {namespace: %s, name: %s, path: /a, port: " + hooks.listener.port() + "}";
    register(
        VALIDATING,
        "a",
        "clientConfig: {" + hooks.bundle() + ", " + service.formatted(tenant.name, "hooks") + "}",
        _ -> "allowed: false");
    eventually(() -> assertThat(tenant.attempt(ConfigMap.TYPE, "m", "")).isEqualTo(DENIED));

    removeWebhooks();
    tenant.create(Service.TYPE, "other", "spec: {type: ExternalName, externalName: 127.0.0.1}");
    register(
        VALIDATING,
        "a",
        "clientConfig: {" + hooks.bundle() + ", " + service.formatted(tenant.name, "other") + "}",
        _ -> "allowed: true");
    eventually(
        () ->
            assertThat(tenant.attempt(ConfigMap.TYPE, "m", ""))
                .startsWith("500")
                .contains("No subject alternative"));
  }

  @ParameterizedTest
  @CsvSource({"'', certification path", "'caBundle: Cg==', unable to load root certificates"})
  void aWebhookThatIsNotTrustedHearsNothing(String bundle, String why) {
    register(
        VALIDATING,
        "a",
        "clientConfig: {url: 'https://127.0.0.1:%d/a', %s}"
            .formatted(hooks.listener.port(), bundle),
        _ -> "allowed: true");
    assertThat(tenant.attempt(ConfigMap.TYPE, "m", "")).startsWith("500").contains(why);
    assertThat(hooks.reviews).isEmpty();
  }

  @Test
  void deletionsAndConnectionsAreReviewedButConfigurationsAreNot() {
    SERVER.kinds().add(List.of(new Widgets()));
    AnyResource widget = tenant.create(Widgets.TYPE, "w", "");
    register(MUTATING, "a", "", _ -> "allowed: false");
    assertThat(outcome(() -> client.delete(widget))).isEqualTo(DENIED);
    assertThat(hooks.reviews.getLast().at("request", "oldObject")).isEqualTo(widget.json());

    String exec =
        "/apis/example.com/v1/namespaces/"
            + tenant.name
            + "/widgets/w/exec?command=ls&command=-l&stdin=1";
    assertThat(SERVER.call("GET", exec, null).code()).isEqualTo(400);
    assertThat(hooks.reviews.getLast().at("request", "object"))
        .isEqualTo(
            YamlReader.readObject(
                "{apiVersion: v1, kind: PodExecOptions, command: [ls, -l], stdin: true}"));
    removeWebhooks();
    assertThat(SERVER.call("GET", exec, null).code()).isEqualTo(204);
  }

  @ParameterizedTest
  @CsvSource({"Equivalent, patched", "Exact, sent"})
  void aWebhookSeesTheVersionThatItAskedFor(String policy, String message) {
    register(
        MUTATING,
        "a",
        "matchPolicy: "
            + policy
            + ", rules: [{operations: [CREATE], apiGroups: [events.k8s.io], apiVersions: [v1], resources: [events]}]",
        _ ->
            patch(
                "{op: test, path: /note, value: sent}, {op: replace, path: /note, value: patched}"));
    assertThat(
            tenant
                .create(
                    Event.TYPE,
                    "e",
                    "message: sent, involvedObject: {namespace: " + tenant.name + "}")
                .message())
        .isEqualTo(message);
  }

  @Test
  void aRetiredVersionIsMutatedAsAppsV1() {
    register(
        MUTATING,
        "a",
        "matchPolicy: Exact, rules: [{operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}]",
        _ ->
            patch(
                "{op: test, path: /apiVersion, value: apps/v1}, {op: add, path: /spec/replicas, value: 7}"));
    AnyResource created =
        tenant.create(
            ResourceType.dynamic("extensions", "v1beta1", "Deployment", "deployments", true),
            "d",
            "spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}");
    assertThat(created.json().string("apiVersion")).isEqualTo("extensions/v1beta1");
    assertThat(created.json().object("spec").integer("replicas")).isEqualTo(7);
  }

  @Test
  void anyKindAndAnyOperationCanBeDenied() {
    ResourceType<AnyResource> gadgets = defineGadgets("denied.example");
    AnyResource gadget = tenant.create(gadgets, "g", "");
    Pod pod = tenant.create(Pod.TYPE, "p", pod("", "nodeName: a"));
    register(VALIDATING, "a", "", _ -> "allowed: false");
    assertThat(
            List.of(
                tenant.attempt(Pod.TYPE, "other", pod("", "")),
                tenant.attempt(ConfigMap.TYPE, "other", ""),
                tenant.attempt(gadgets, "other", ""),
                outcome(() -> defineGadgets("other.example")),
                outcome(() -> client.update(gadget.editMetadata(own -> own.putInLabels("a", "b")))),
                outcome(() -> client.delete(gadget))))
        .containsOnly(DENIED);
    String attach = "/api/v1/namespaces/" + pod.namespace() + "/pods/p/attach?stdout=1";
    assertThat("400 " + SERVER.call("POST", attach, null).json().string("message"))
        .isEqualTo(DENIED);
  }

  @Test
  void aMutatedCustomObjectIsPrunedWhicheverVersionIsStored() {
    ResourceType<AnyResource> gadgets = defineGadgets("mutated.example");
    register(
        MUTATING,
        "a",
        "rules: [{operations: [CREATE], apiGroups: [mutated.example], apiVersions: [v2], resources: [gadgets]}]",
        _ -> patch("{op: add, path: /known, value: x}, {op: add, path: /unknown, value: x}"));
    for (String version : List.of("v1", "v2")) {
      tenant.create(
          ResourceType.dynamic("mutated.example", version, "Gadget", "gadgets", true), version, "");
      assertThat(client.get(gadgets, tenant.key(version)).json().keys())
          .contains("known")
          .doesNotContain("unknown");
    }
  }

  @Test
  void aChangedConfigurationCountsAtOnce() {
    String skip = "matchConditions: [{name: c, expression: \"object.metadata.name != 'skip'\"}]";
    register(MUTATING, "a", skip, _ -> patch("{op: add, path: /data, value: {a: b}}"));
    assertThat(tenant.create(ConfigMap.TYPE, "skip", "").data()).isEmpty();
    assertThat(tenant.create(ConfigMap.TYPE, "first", "").data()).containsOnlyKeys("a");
    register(VALIDATING, "b", "", _ -> "allowed: false");
    assertThat(tenant.attempt(ConfigMap.TYPE, "second", "")).contains("denied");
    Json deletionsOnly =
        YamlReader.readObject(
                "patch: [{op: replace, path: /webhooks/0/rules/0/operations, value: [DELETE]}]")
            .array("patch");
    client.patch(MUTATING, ObjectKey.cluster("a"), PatchType.JSON, deletionsOnly);
    client.patch(VALIDATING, ObjectKey.cluster("b"), PatchType.JSON, deletionsOnly);
    assertThat(tenant.create(ConfigMap.TYPE, "second", "").data()).isEmpty();
  }

  private ResourceType<AnyResource> defineGadgets(String group) {
    tenant.create(
        CustomResourceDefinition.TYPE,
        "gadgets." + group,
        """
        spec: {group: %s, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [
          {name: v1, served: true, storage: true, schema: &s {openAPIV3Schema: {type: object, properties: {known: {type: string}}}}},
          {name: v2, served: true, storage: false, schema: *s}]}"""
            .formatted(group));
    eventually(() -> assertThat(SERVER.kinds().find(group + "/v2", "gadgets")).isPresent());
    return ResourceType.dynamic(group, "v1", "Gadget", "gadgets", true);
  }

  private void register(
      ResourceType<?> type, String name, String settings, Function<JsonObject, String> hook) {
    hooks.hooks.put("/" + name, hook);
    JsonObject usual =
        YamlReader.readObject(
            """
        {name: %s.hooks.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: 'https://127.0.0.1:%d/%s', %s},
         rules: [{operations: ['*'], apiGroups: ['*'], apiVersions: ['*'], resources: ['*/*']}]}"""
                .formatted(name, hooks.listener.port(), name, hooks.bundle()));
    JsonObject given = YamlReader.readObject("{" + settings + "}");
    for (String field : given.keys()) {
      usual = usual.with(field, given.get(field));
    }
    tenant.create(type, name, "webhooks: [" + usual + "]");
  }
}
