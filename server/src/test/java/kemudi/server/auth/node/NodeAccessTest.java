package kemudi.server.auth.node;

import static kemudi.server.auth.Callers.may;
import static kemudi.server.auth.Callers.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.api.authentication.TokenRequest;
import kemudi.model.api.coordination.Lease;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.LocalObjectReference;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.json.Json;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeAccessTest {
  @AutoClose private static final TestServer server = TestServer.api();
  private static final Client a = server.client(User.node("a"));
  private static final Client b = server.client(User.node("b"));
  private static final ObjectKey WEB = new ObjectKey("default", "web");

  @BeforeAll
  static void runAPodOnA() {
    a.create(Node.TYPE.named(ObjectKey.cluster("a")));
    b.create(Node.TYPE.named(ObjectKey.cluster("b")));
    server.create(
        Pod.TYPE,
        """
        metadata: {name: web}
        spec:
          nodeName: a
          imagePullSecrets: [{name: pull}]
          containers:
          - {name: c, image: i, envFrom: [{configMapRef: {name: env}}], env: [{name: K, valueFrom: {secretKeyRef: {name: key, key: k}}}]}
          volumes: [{name: s, secret: {secretName: files}}, {name: d, persistentVolumeClaim: {claimName: data}}]""");
  }

  @ParameterizedTest
  @CsvSource({
    "a, get, secrets, default, pull, true",
    "a, watch, secrets, default, key, true",
    "a, list, secrets, default, files, true",
    "a, list, secrets, default, '', false",
    "a, update, secrets, default, files, false",
    "a, get, secrets, default, env, false",
    "a, get, secrets, kube-system, files, false",
    "b, get, secrets, default, files, false",
    "a, get, configmaps, default, env, true",
    "a, get, configmaps, default, kube-root-ca.crt, true",
    "b, watch, configmaps, kube-system, kemudi-settings, true",
    "b, update, configmaps, kube-system, kemudi-settings, false",
    "a, get, persistentvolumeclaims, default, data, true",
    "b, get, persistentvolumeclaims, default, data, false",
    "b, watch, pods, '', '', true",
    "b, watch, endpointslices.discovery.k8s.io, '', '', true",
    "a, create, pods/exec, default, web, false",
    "a, create, pods/binding, default, web, false",
    "a, update, pods, default, web, false",
    "a, delete, nodes, '', a, false",
    "a, update, leases.coordination.k8s.io, kube-node-lease, a, true",
    "a, update, leases.coordination.k8s.io, kube-node-lease, b, false",
    "a, create, leases.coordination.k8s.io, kube-system, '', false",
  })
  void decides(
      String node, String verb, String resource, String namespace, String name, boolean allowed) {
    assertThat(may(server, User.node(node), verb, resource, namespace, name)).isEqualTo(allowed);
  }

  @Test
  void aNameWithoutTheGroupIsNoNode() {
    assertThat(may(server, User.of("system:node:a"), "get", "secrets", "default", "pull"))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a | {metadata: {labels: {kubernetes.io/os: linux, disk: ssd, node.kubernetes.io/x: z}}} | true
      b | {metadata: {labels: {disk: ssd}}}                                                   | false
      a | {metadata: {labels: {node-role.kubernetes.io/control-plane: z}}}                    | false
      a | {metadata: {labels: {x.node-restriction.kubernetes.io/safe: z}}}                    | false
      a | {spec: {taints: [{key: k, effect: NoSchedule}]}}                                    | false
      """)
  void aNodeOnlyDescribesItself(String node, String patch, boolean allowed) {
    assertThat(
            refusal(
                () ->
                    a.patch(
                        Node.TYPE,
                        ObjectKey.cluster(node),
                        PatchType.MERGE,
                        YamlReader.readObject(patch))))
        .matches(allowed ? "" : "403 .*");
  }

  @Test
  void aNodeTouchesOnlyItsOwnPodsAndLease() {
    Json running = YamlReader.readObject("{status: {phase: Running}}");
    assertThat(refusal(() -> a.patch(Pod.TYPE, WEB, "status", PatchType.MERGE, running))).isEmpty();
    assertThat(refusal(() -> b.patch(Pod.TYPE, WEB, "status", PatchType.MERGE, running)))
        .startsWith("403");
    assertThat(
            refusal(
                () ->
                    a.patch(
                        Pod.TYPE,
                        WEB,
                        "status",
                        PatchType.MERGE,
                        YamlReader.readObject("{metadata: {labels: {app: db}}}"))))
        .startsWith("403");
    assertThat(refusal(() -> b.delete(Pod.TYPE, WEB, DeleteOptions.EMPTY))).startsWith("403");
    assertThat(refusal(() -> a.create(Lease.TYPE.named(new ObjectKey("kube-node-lease", "b")))))
        .startsWith("403");
    assertThat(refusal(() -> a.create(Lease.TYPE.named(new ObjectKey("kube-node-lease", "a")))))
        .isEmpty();
  }

  @Test
  void aNodeGetsTokensOnlyForItsOwnPods() {
    ObjectKey account = new ObjectKey("default", "default");
    String uid = a.get(Pod.TYPE, WEB).uid();
    TokenRequest bound =
        TokenRequest.EMPTY.editSpec(
            spec ->
                spec.editBoundObjectRef(
                    to -> to.withApiVersion("v1").withKind("Pod").withName("web").withUid(uid)));
    assertThat(refusal(() -> a.create(ServiceAccount.TYPE, account, "token", bound))).isEmpty();
    assertThat(refusal(() -> b.create(ServiceAccount.TYPE, account, "token", bound)))
        .startsWith("403");
    assertThat(refusal(() -> a.create(ServiceAccount.TYPE, account, "token", TokenRequest.EMPTY)))
        .startsWith("403");
    assertThat(
            refusal(
                () ->
                    a.create(
                        ServiceAccount.TYPE,
                        account,
                        "token",
                        bound.editSpec(spec -> spec.addToAudiences("vault")))))
        .startsWith("403");
  }

  @Test
  void aNodeCreatesOnlyMirrorsThatReferToNothing() {
    OwnerReference self = a.get(Node.TYPE, ObjectKey.cluster("a")).asController();
    Pod plain =
        Pod.TYPE
            .named(new ObjectKey("default", "static-a"))
            .editMetadata(metadata -> metadata.addToOwnerReferences(self))
            .editSpec(
                spec ->
                    spec.withNodeName("a")
                        .addToContainers(Container.EMPTY.withName("c").withImage("i")));
    Pod mirror =
        plain.editMetadata(
            metadata -> metadata.putInAnnotations("kubernetes.io/config.mirror", "x"));
    assertThat(refusal(() -> a.create(plain))).startsWith("403");
    assertThat(refusal(() -> b.create(mirror))).startsWith("403");
    assertThat(
            refusal(
                () ->
                    a.create(
                        mirror.editSpec(
                            spec ->
                                spec.addToImagePullSecrets(
                                    LocalObjectReference.EMPTY.withName("s"))))))
        .startsWith("403");
    Pod made = a.create(mirror);
    assertThat(made.spec().volumes()).isEmpty();
    assertThat(a.delete(made)).isTrue();
  }
}
