package kemudi.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// Requests that are legal but rare, or that only look legal.
class OddRequestsTest {
  private static final String MAPS = "/api/v1/namespaces/default/configmaps";

  @AutoClose private static final TestServer SERVER = TestServer.api();

  @Test
  void anEscapedSlashCannotPassOneGroupOffAsAnother() {
    SERVER.create(
        ClusterRole.TYPE,
        "{metadata: {name: core}, rules: [{apiGroups: [''], resources: ['*'], verbs: [list]}]}");
    SERVER.create(
        ClusterRoleBinding.TYPE,
        """
        metadata: {name: core}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: core}
        subjects: [{kind: User, name: ana}]
        """);
    await().until(() -> codeForAna(MAPS) == 200);

    assertThat(codeForAna("/apis/apps/v1/deployments")).isEqualTo(403);
    assertThat(codeForAna("/api/apps%2Fv1/deployments")).isEqualTo(404);
    assertThat(codeForAna("/apis/apps%2Fv1%2Fdeployments")).isEqualTo(404);
  }

  private static int codeForAna(String target) {
    return SERVER.call("GET", target, null, "Impersonate-User", "ana").code();
  }

  @Test
  void noNameHidesAnObjectFromLists() {
    String name = Character.MAX_VALUE + "last";
    SERVER.client().create(ClusterRole.TYPE.named(ObjectKey.cluster(name)));

    assertThat(SERVER.client().list(ClusterRole.TYPE, Query.ALL).items())
        .extracting(ClusterRole::name)
        .contains(name);
  }

  @Test
  void aWatchThatCannotBeShownSaysSoInJson() {
    TestServer.Answer answer =
        SERVER.call(
            "GET",
            "/api/v1/namespaces?watch=1&timeoutSeconds=1&includeObject=Bad",
            null,
            "Accept",
            "application/json;as=Table;g=meta.k8s.io;v=v1");

    assertThat(answer.json().object("object").integer("code")).isEqualTo(400);
  }

  @Test
  void noParameterIsDropped() {
    String target = MAPS + "?" + "x=1&".repeat(2000) + "dryRun=All";

    assertThat(SERVER.call("POST", target, "{\"metadata\":{\"name\":\"dry\"}}").code())
        .isEqualTo(201);
    assertThat(SERVER.call("GET", MAPS + "/dry", null).code()).isEqualTo(404);
  }

  @Test
  void aUrlMayBeAsLongAsACommandLine() {
    assertThat(SERVER.call("GET", MAPS + "?x=" + "a".repeat(200_000), null).code()).isEqualTo(200);
  }

  @Test
  void endingManyWatchesLeavesTheOthersOnTheConnection() throws InterruptedException {
    Client client = SERVER.remote(Subject.of("admin", User.MASTERS));
    Query query = Query.in("kube-public").withField("metadata.name", "late");
    try (Watch lasting = client.watch(ConfigMap.TYPE, query, "")) {
      for (int i = 0; i < 500; i++) {
        client.watch(ConfigMap.TYPE, query, "").close();
      }
      client.create(ConfigMap.TYPE.named(new ObjectKey("kube-public", "late")));

      assertThat(lasting.next().type()).isEqualTo(WatchEvent.Type.ADDED);
    }
  }

  @Test
  void aNameMustBeTextThatTheStoreCanKeep() {
    String half = "{\"metadata\":{\"name\":\"\\ud800\"}}";

    assertThat(SERVER.call("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles", half).code())
        .isEqualTo(422);
  }

  @Test
  void optionsReadsNothing() {
    assertThat(SERVER.call("OPTIONS", MAPS, null).code()).isEqualTo(405);
  }

  @Test
  void theUidInAPatchOfAScaleIsAPrecondition() {
    SERVER.create(
        Deployment.TYPE,
        """
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}
        """);
    TestServer.Answer answer =
        SERVER.call(
            "PATCH",
            "/apis/apps/v1/namespaces/default/deployments/web/scale",
            "{\"metadata\":{\"uid\":\"another\"},\"spec\":{\"replicas\":0}}",
            "Content-Type",
            PatchType.MERGE.contentType());

    assertThat(answer.code()).isEqualTo(409);
  }
}
