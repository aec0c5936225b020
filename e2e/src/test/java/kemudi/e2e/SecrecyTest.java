package kemudi.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Eventually;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Plants secrets wherever a user can, on a daemon that logs all it can, and looks for them.
@ExtendWith(Clusters.class)
class SecrecyTest {
  private static final String PLANTED = "pl4nted-s3cret";
  private static final String ENCODED =
      Base64.getEncoder().withoutPadding().encodeToString(PLANTED.getBytes(UTF_8)).substring(0, 16);
  private static final String DATA = "/var/lib/kemudi";

  private static final String USERS =
      """
      apiVersion: v1
      kind: Secret
      metadata: {name: s}
      stringData: {password: %1$s, WebHookSecretKey: %1$s}
      ---
      apiVersion: v1
      kind: Secret
      metadata: {name: pull}
      type: kubernetes.io/dockerconfigjson
      stringData: {.dockerconfigjson: '{"auths": {"localhost:5000": {"auth": "%1$s"}}}'}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: p}
      spec:
        imagePullSecrets: [{name: pull}]
        volumes: [{name: s, secret: {secretName: s}}]
        containers:
        - {name: c, image: "%2$s", command: [sleep, "600"], volumeMounts: [{name: s, mountPath: /s}]}
      ---
      apiVersion: build.openshift.io/v1
      kind: BuildConfig
      metadata: {name: b}
      spec:
        source: {dockerfile: FROM scratch}
        strategy: {dockerStrategy: {}}
        triggers: [{type: Generic, generic: {secretReference: {name: s}}}]
      """
          .formatted(PLANTED, Cluster.BUSYBOX);

  /// Requests that fail in many ways. The last is cut short, with its body half sent.
  private static final String MISHAPS =
      """
      call() { curl -sk --noproxy '*' -m 20 -o /dev/null "$@" || true; }
      api=https://localhost:6443
      hook=$api/apis/build.openshift.io/v1/namespaces/default/buildconfigs/b/webhooks
      for url in $api/api https://localhost:10250/healthz http://localhost:5000/v2/token; do
        call -H "Authorization: Bearer $1" $url
        call -H "Authorization: Bearer $2" $url
        call -u "user:$1" $url
      done
      call -d "{\\"token\\": \\"$1\\"}" $api/join/v1/nodes
      call -d "{\\"token\\": \\"$3\\"" $api/join/v1/nodes
      call -X POST "$hook/$1-wrong/generic"
      call -X POST "$hook/$1/no-such-kind"
      call -X POST "$hook/$1%zz/generic"
      call -m 3 -H 'Content-Type: application/json' -H 'Content-Length: 99' --http1.1 -d '{' "$hook/$1/generic"
      """;

  @Test
  void noneReachesALogOrTheDiskInPlainText(Testnet testnet) {
    Host host = testnet.host(1);
    host.run("env", "KEMUDI_LOG=debug", Checkout.LAUNCHER.toString(), "up").output();
    host.pushBusybox(Cluster.BUSYBOX);
    Kubectl kubectl = host.kubectl();
    kubectl.apply(USERS);
    kubectl.run("wait", "--for=condition=Ready", "pod/p", "--timeout=120s");
    assertThat(kubectl.exec("p", "grep", "-c", PLANTED, "/s/password").output()).isEqualTo("1");
    String token =
        kubectl.exec("p", "cat", "/var/run/secrets/kubernetes.io/serviceaccount/token").output();
    String joinToken = host.kemudi("token").output();
    kubectl
        .attemptWithInput(
            "{\"data\": {\"a\": " + PLANTED,
            "create",
            "--raw",
            "/api/v1/namespaces/default/secrets",
            "-f",
            "-")
        .error();
    host.sh(MISHAPS, PLANTED, token, joinToken).output();

    Eventually.eventually(
        () -> assertThat(holders(host, "was cut short", "/var/log/kemudi")).isNotEmpty());
    for (String secret : List.of(PLANTED, ENCODED, token, joinToken)) {
      assertThat(holders(host, secret, "/var/log/kemudi", DATA)).as(secret).isEmpty();
    }
    assertThat(holders(host, "PRIVATE KEY", "/var/log/kemudi")).isEmpty();
    assertThat(
            host.run("find", DATA + "/pki", DATA + "/store", "-type", "f", "!", "-perm", "600")
                .output())
        .isEmpty();

    host.kemudi("keys", "rotate", "secrets").output();
    assertThat(host.kemudi("keys", "retire", "secrets").output()).containsOnlyOnce("secrets");
    host.killDaemon();
    host.run("mv", DATA + "/pki/secrets.keys", "/run").output();
    assertThat(host.kemudi("up").error()).contains("secrets.keys is missing");
    host.run("mv", "/run/secrets.keys", DATA + "/pki").output();
    host.kemudi("up").output();
    assertThat(kubectl.field("secret/s", "{.data.password}")).startsWith(ENCODED);
  }

  /// The files that hold a text, on the file systems of these folders: a `tmpfs` below is no disk.
  private static List<String> holders(Host host, String text, String... folders) {
    return host.sh(
            "text=$1; shift; find \"$@\" -xdev -type f -exec grep -lF -e \"$text\" {} + || true",
            Stream.concat(Stream.of(text), Stream.of(folders)).toArray(String[]::new))
        .output()
        .lines()
        .toList();
  }
}
