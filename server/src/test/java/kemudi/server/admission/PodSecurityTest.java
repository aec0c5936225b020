package kemudi.server.admission;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.api.batch.Job;
import kemudi.model.api.core.EphemeralContainer;
import kemudi.model.api.core.Pod;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The expected texts are those of a Kubernetes 1.34 server.
class PodSecurityTest {
  private static final String LABEL = "pod-security.kubernetes.io/";
  private static final String HARDENED =
      "securityContext: {allowPrivilegeEscalation: false, runAsNonRoot: true, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}";
  private static TestServer server;

  private final Tenant tenant = new Tenant(server);

  @BeforeAll
  static void start() {
    server = TestServer.api();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private TestServer.Answer label(String mode, String value) {
    return server.call(
        "PATCH",
        "/api/v1/namespaces/" + tenant.name,
        "{\"metadata\":{\"labels\":{\"%s\":\"%s\"}}}".formatted(LABEL + mode, value),
        "Content-Type",
        "application/merge-patch+json");
  }

  private static String pod(String container, String spec) {
    return "spec: {containers: [{name: a, image: x, %s}], %s}".formatted(container, spec);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      baseline:latest | `` | `` | ``
      baseline:latest | `` | hostPID: true, hostIPC: true | host namespaces (hostPID=true, hostIPC=true)
      baseline:latest | securityContext: {privileged: true} | `` | privileged (container "a" must not set securityContext.privileged=true)
      baseline:latest | securityContext: {capabilities: {add: [CHOWN, NET_RAW]}} | `` | non-default capabilities (container "a" must not include "NET_RAW" in securityContext.capabilities.add)
      baseline:latest | `` | volumes: [{name: v, hostPath: {path: /}}] | hostPath volumes (volume "v")
      baseline:latest | ports: [{containerPort: 1, hostPort: 2}] | `` | hostPort (container "a" uses hostPort 2)
      baseline:latest | livenessProbe: {tcpSocket: {host: h, port: 1}} | `` | probe or lifecycle host (container "a" uses probe or lifecycle host "h")
      baseline:v1.33 | livenessProbe: {tcpSocket: {host: h, port: 1}} | `` | ``
      baseline:latest | securityContext: {procMount: Unmasked} | hostUsers: false | procMount (container "a" must not set securityContext.procMount to "Unmasked")
      baseline:latest | securityContext: {seLinuxOptions: {role: r}} | securityContext: {seLinuxOptions: {type: t}} | seLinuxOptions (pod and container "a" set forbidden securityContext.seLinuxOptions: type "t"; role may not be set)
      baseline:latest | `` | securityContext: {seccompProfile: {type: Unconfined}} | seccompProfile (pod must not set securityContext.seccompProfile.type to "Unconfined")
      baseline:latest | `` | securityContext: {appArmorProfile: {type: Unconfined}} | forbidden AppArmor profile (pod must not set AppArmor profile type to "Unconfined")
      baseline:latest | `` | securityContext: {sysctls: [{name: net.ipv4.tcp_rmem, value: x}]} | ``
      baseline:v1.31 | `` | securityContext: {sysctls: [{name: net.ipv4.tcp_rmem, value: x}]} | forbidden sysctls (net.ipv4.tcp_rmem)
      restricted:latest | HARDENED | `` | ``
      restricted:latest | HARDENED | securityContext: {runAsUser: 0} | runAsUser=0 (pod must not set runAsUser=0)
      restricted:latest | HARDENED | volumes: [{name: v, nfs: {server: s, path: /}}] | restricted volume types (volume "v" uses restricted volume type "nfs")
      restricted:v1.7 | `` | securityContext: {runAsNonRoot: true} | ``
      restricted:latest | `` | `` | allowPrivilegeEscalation != false (container "a" must set securityContext.allowPrivilegeEscalation=false), unrestricted capabilities (container "a" must set securityContext.capabilities.drop=["ALL"]), runAsNonRoot != true (pod or container "a" must set securityContext.runAsNonRoot=true), seccompProfile (pod or container "a" must set securityContext.seccompProfile.type to "RuntimeDefault" or "Localhost")
      privileged:latest | securityContext: {privileged: true} | hostPID: true | ``
      """)
  void aPodIsHeldToTheEnforcedStandard(
      String standard, String container, String spec, String breaches) {
    label("enforce", standard.split(":", -1)[0]);
    label("enforce-version", standard.split(":", -1)[1]);
    assertThat(tenant.attempt(Pod.TYPE, "p", pod(container.replace("HARDENED", HARDENED), spec)))
        .isEqualTo(
            breaches.isEmpty()
                ? "allowed"
                : "403 pods \"p\" is forbidden: violates PodSecurity \""
                    + standard
                    + "\": "
                    + breaches);
  }

  @Test
  void aWorkloadIsStoredWithAWarning() {
    label("enforce", "baseline");
    Job job =
        tenant.object(
            Job.TYPE,
            "j",
            "spec: {template: {" + pod("", "hostPID: true, restartPolicy: Never") + "}}");
    TestServer.Answer answer =
        server.call(
            "POST", "/apis/batch/v1/namespaces/" + tenant.name + "/jobs", job.json().toString());
    assertThat(answer.code()).isEqualTo(201);
    assertThat(answer.warnings())
        .singleElement()
        .asString()
        .contains("would violate PodSecurity", "host namespaces (hostPID=true)");
  }

  @Test
  void anOlderPodIsNamedAndKeptButGetsNoNewContainer() {
    tenant.create(Pod.TYPE, "q", pod("", "hostPID: true"));
    Pod old = tenant.create(Pod.TYPE, "p", pod("", "hostPID: true"));
    assertThat(label("enforce", "baseline").warnings())
        .hasSize(2)
        .last()
        .asString()
        .contains("p (and 1 other pod): host namespaces");

    Pod labelled =
        server.client().update(old.editMetadata(metadata -> metadata.putInLabels("a", "b")));
    Pod newImage =
        labelled.editSpec(spec -> spec.editEachOfContainers(each -> each.withImage("y")));
    Pod debugged =
        labelled.editSpec(
            spec ->
                spec.addToEphemeralContainers(
                    EphemeralContainer.EMPTY.withName("d").withImage("x")));
    assertThat(Tenant.outcome(() -> server.client().update(newImage)))
        .contains("violates PodSecurity");
    assertThat(Tenant.outcome(() -> server.client().update(debugged, "ephemeralcontainers")))
        .contains("violates PodSecurity");
  }

  @Test
  void aMisspeltLabelIsRefused() {
    assertThat(label("enforce", "strict").body())
        .contains("must be one of privileged, baseline, restricted");
    assertThat(label("warn-version", "1.30").code()).isEqualTo(422);
  }
}
