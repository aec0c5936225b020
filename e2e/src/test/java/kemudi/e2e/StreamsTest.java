package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Stock kubectl's sessions with a running pod, in both of the transports that it has.
@ExtendWith(Clusters.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StreamsTest {
  enum Transport {
    WEBSOCKET,
    SPDY
  }

  private Host host;
  private Kubectl kubectl;

  @BeforeAll
  void startAPod(Cluster cluster) {
    host = cluster.server();
    kubectl = cluster.kubectl().inNewNamespace();
    kubectl.apply(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: p, labels: {app: p}}
        spec:
          terminationGracePeriodSeconds: 0
          containers:
          - name: main
            image: %s
            command: [sh, -c, "head -c 8000000 /dev/urandom >/tmp/big; echo hello | tee /tmp/small; httpd -p 80 -h /tmp; httpd -p 127.0.0.1:8080 -h /tmp; exec sleep 3600"]
            readinessProbe: {exec: {command: [pidof, httpd]}, periodSeconds: 1}
        """
            .formatted(Cluster.BUSYBOX));
    kubectl.run("wait", "--for=condition=Ready", "pod/p", "--timeout=120s");
  }

  @AfterAll
  void leave() {
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
  }

  /// Runs a script in a folder of its own. In it, `$K` is kubectl on this transport.
  private Run sh(Transport transport, String script) {
    return host.sh(
        """
        set -o pipefail
        export KUBECTL_REMOTE_COMMAND_WEBSOCKETS=$1 KUBECTL_PORT_FORWARD_WEBSOCKETS=$1
        export K="kubectl --kubeconfig $2 -n $3" BOX=$4
        cd "$(mktemp -d -p /run)"
        trap 'rm -r "$PWD"' EXIT
        """
            + script,
        Boolean.toString(transport == Transport.WEBSOCKET),
        kubectl.kubeconfig(),
        kubectl.namespace(),
        Cluster.BUSYBOX);
  }

  @ParameterizedTest
  @EnumSource
  void execKeepsOutputErrorsAndTheExitCodeApart(Transport transport) {
    Run run =
        sh(transport, "$K exec p -- sh -c 'echo \"$1\"; echo err >&2; exit 7' sh 'a b&c=é+%'");
    assertThat(run.out()).isEqualTo("a b&c=é+%\n");
    assertThat(run.err()).isEqualTo("err\ncommand terminated with exit code 7\n");
    assertThat(run.exitCode()).isEqualTo(7);
  }

  @Test
  void kubectlNeedsNoFallbackFromWebSocket() {
    assertThat(sh(Transport.WEBSOCKET, "$K -v=6 exec p -- true 2>&1").output())
        .contains("101 Switching Protocols")
        .doesNotContain("fallback", "POST");
  }

  @ParameterizedTest
  @EnumSource
  void aSlowReaderGetsEveryByteOfWhatWentIn(Transport transport) {
    sh(
            transport,
            """
            head -c 30000000 /dev/urandom >in
            $K exec -i p -- cat <in | (sleep 1; cat) >out
            cmp in out
            """)
        .output();
  }

  /// kubectl pings every five seconds. The size decides in which socket the last bytes wait.
  @ParameterizedTest
  @EnumSource
  void aPingAfterTheCommandsEndLosesNoOutput(Transport transport) {
    String losses =
        sh(
                transport,
                """
                for size in {3,6,9,12,15}000000; do
                  $K exec p -- head -c $size /dev/zero |
                    (dd bs=1 count=1 status=none; sleep 6; cat) | wc -c | grep -vx $size &
                done
                wait
                """)
            .output();
    assertThat(losses).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aCommandMayEndBeforeItsInputDoes(Transport transport) {
    Run run = sh(transport, "$K exec -i p -- sh -c 'head -n 1; exit 3' < <(yes)");
    assertThat(run.out()).isEqualTo("y\n");
    assertThat(run.exitCode()).as(run.err()).isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource
  void aCommandMayEndWithEveryPipeFullOfInput(Transport transport) {
    // The shell stops reading until the pipes behind it have filled.
    Run run = sh(transport, "$K exec -i p -- sh -c 'head -n 1; sleep 1; exit 3' < <(yes)");
    assertThat(run.out()).isEqualTo("y\n");
    assertThat(run.exitCode()).as(run.err()).isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource
  void cpCopiesBothWays(Transport transport) {
    sh(
            transport,
            """
            mkdir there && head -c 3000000 /dev/urandom >there/file
            $K cp there p:/tmp/copy-$1
            $K cp p:/tmp/copy-$1 back
            cmp there/file back/file
            """)
        .output();
  }

  @ParameterizedTest
  @EnumSource
  void aTerminalHasItsSizeAndFollowsAResize(Transport transport) {
    String output =
        sh(
                transport,
                """
                cat >inside <<'END'
                until [ "$(stty size 2>&-)" = "33 101" ]; do sleep 0.1; done; echo sized
                until [ "$(stty size)" = "33 120" ]; do sleep 0.1; done; echo resized
                END
                (until grep -qs sized seen; do sleep 0.1; done; stty -F "$(cat tty)" cols 120) >&- 2>&- &
                timeout 60 script -qefc 'tty >tty; stty rows 33 cols 101; $K exec -it p -- sh -c "$(cat inside)"' /dev/null | tee seen
                """)
            .output();
    assertThat(output).contains("resized");
  }

  @ParameterizedTest
  @EnumSource
  void attachCarriesInputToItsEnd(Transport transport) {
    Run run =
        sh(
            transport,
            "echo hello | $K run a-$1 -iq --image=$BOX --restart=Never -- sh -c 'read w; echo got $w; cat; exit 4'");
    assertThat(run.out()).isEqualTo("got hello\n");
    assertThat(run.exitCode()).as(run.err()).isEqualTo(4);
  }

  @ParameterizedTest
  @EnumSource
  void portForwardReachesThePodsLoopback(Transport transport) {
    String sum = kubectl.exec("p", "sh", "-c", "md5sum </tmp/big").output();
    String output =
        sh(
                transport,
                """
                $K -v=6 port-forward p :8080 >said 2>log &
                trap "kill $!; rm -r $PWD" EXIT
                timeout 60 sh -c 'until grep -q Forwarding said; do sleep 0.1; done'
                address=$(grep -om1 '127.0.0.1:[0-9]*' said)
                seq 3 | xargs -P3 -I{} sh -c "curl -sS http://$address/big | md5sum"
                grep -o 'verb="[A-Z]*" url="[^"]*/portforward' log | cut -d'"' -f2
                """)
            .output();
    assertThat(output.lines())
        .containsExactly(sum, sum, sum, transport == Transport.SPDY ? "POST" : "GET");
  }

  @Test
  void debugAddsAContainerThatSeesItsTarget() {
    // The runtime detaches when input ends, so input stays open until the container has.
    Run run =
        sh(
            Transport.WEBSOCKET,
            """
            mkfifo in && exec 3<>in && echo 'ps -o comm; exit' >&3
            $K debug p -iq --profile=general --image=$BOX --target=main -- sh <in
            """);
    assertThat(run.output()).contains("httpd");
  }

  @Test
  void theJavaClientAndTheOlderWebSocketProtocolsWork() {
    Run run =
        host.run(
            "env",
            "KUBECONFIG=" + kubectl.kubeconfig(),
            ProcessHandle.current().info().command().orElseThrow(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Fabric8Sessions.class.getName(),
            kubectl.namespace());
    assertThat(run.output().lines())
        .containsExactly(
            "exec: got word, exit 5",
            "download: hello",
            "port-forward: hello",
            "base64 exec: hi",
            "binary log: hello",
            "base64 log: hello");
  }

  @Test
  void theProxiesReachAPodAServiceAndANode() {
    kubectl.run("expose", "pod/p", "--port=81", "--target-port=80");
    String namespace = "/api/v1/namespaces/" + kubectl.namespace();
    assertThat(kubectl.run("get", "--raw", namespace + "/pods/p/proxy/small")).isEqualTo("hello");
    eventually(
        () ->
            assertThat(kubectl.run("get", "--raw", namespace + "/services/http:p:81/proxy/small"))
                .isEqualTo("hello"));
    assertThat(kubectl.run("get", "--raw", "/api/v1/nodes/" + host.name() + "/proxy/healthz"))
        .isEqualTo("ok");
    assertThat(kubectl.attempt("get", "--raw", namespace + "/pods/p:8080/proxy/small").error())
        .contains("error trying to reach service", "Connection refused");
  }

  @ParameterizedTest
  @EnumSource
  void whatCannotRunSaysWhy(Transport transport) {
    assertThat(sh(transport, "$K exec p -- no-such-program").error())
        .contains("\"no-such-program\": executable file not found");
  }
}
