package kemudi.app.doctor.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.admissionregistration.ValidatingWebhookConfiguration;
import kemudi.model.api.apiregistration.APIService;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.RemoteClient;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Subject;
import kemudi.model.probe.StoreReport;
import kemudi.model.probe.StoreReport.Member;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ApiWalkTest {
  @AutoClose private final TestServer server = TestServer.api();
  private Duration later = Duration.ZERO;

  private Sight sight(Client client) {
    return new Sight(client, () -> server.timers().instant().plus(later));
  }

  private Verdict verdict(Function<Sight, Check> check) {
    try (Sight sight = sight(server.client())) {
      return check.apply(sight).examine();
    }
  }

  private static Finding assertFinds(Verdict verdict, ClusterCode code, String words) {
    assertThat(verdict).isInstanceOf(Verdict.Broken.class);
    Finding found = ((Verdict.Broken) verdict).findings().getFirst();
    assertThat(found.code()).isEqualTo(code);
    assertThat(found.cause()).contains(words);
    return found;
  }

  @Test
  void aNewClusterIsSoundToItsAdministratorAndUnknownToAStranger() {
    RemoteClient admin = server.remote(Subject.of("admin", "system:masters"));
    admin.list(Namespace.TYPE, Query.ALL);
    try (Sight sight = sight(admin)) {
      assertThat(ApiWalk.of(sight).steps())
          .extracting(Trail.Step::verdict)
          .hasOnlyElementsOfType(Verdict.Sound.class);
    }
    try (Sight sight = sight(server.remote(Subject.of("eve")))) {
      assertThat(ApiWalk.of(sight).steps())
          .extracting(Trail.Step::verdict)
          .hasOnlyElementsOfType(Verdict.Unknown.class);
    }
  }

  @Test
  void aWebhookIsFollowedToItsPods() {
    server.create(
        ValidatingWebhookConfiguration.TYPE,
        """
        metadata: {name: guard}
        webhooks:
        - name: guard.example.com
          admissionReviewVersions: [v1]
          sideEffects: None
          clientConfig: {service: {namespace: default, name: guard}}
        """);
    assertThat(
            assertFinds(
                    verdict(WebhookCheck::new),
                    ClusterCode.WEBHOOK_WITHOUT_BACKEND,
                    "does not exist. So every write")
                .fix())
        .isEqualTo("kubectl delete validatingwebhookconfiguration/guard");

    server.create(
        Service.TYPE,
        "{metadata: {name: guard}, spec: {selector: {app: guard}, ports: [{port: 443}]}}");
    server.client().createIfAbsent(ServiceAccount.TYPE.named(new ObjectKey("default", "default")));
    server.create(
        Pod.TYPE,
        "{metadata: {name: p, labels: {app: guard}}, spec: {containers: [{name: c, image: i}]}}");
    assertThat(verdict(WebhookCheck::new))
        .as("an install in progress")
        .isInstanceOf(Verdict.Sound.class);
    later = Duration.ofMinutes(2);
    assertThat(
            assertFinds(
                    verdict(WebhookCheck::new),
                    ClusterCode.WEBHOOK_WITHOUT_BACKEND,
                    "has no ready pod")
                .fix())
        .isEqualTo("kemudi doctor service/guard -n default");

    server.create(
        EndpointSlice.TYPE,
        "{metadata: {name: guard, labels: {kubernetes.io/service-name: guard}}, addressType: IPv4, endpoints: [{addresses: [10.244.0.9]}]}");
    assertFinds(verdict(WebhookCheck::new), ClusterCode.WEBHOOK_UNTRUSTED, "holds no certificate");

    ValidatingWebhookConfiguration stored =
        server.client().get(ValidatingWebhookConfiguration.TYPE, ObjectKey.cluster("guard"));
    byte[] authority = server.context().authority().pem().getBytes(UTF_8);
    server
        .client()
        .update(
            stored.withWebhooks(
                List.of(
                    stored
                        .webhooks()
                        .getFirst()
                        .editClientConfig(config -> config.withCaBundle(authority)))));
    assertThat(verdict(WebhookCheck::new)).isInstanceOf(Verdict.Sound.class);
    later = Duration.ofDays(365 * 200);
    assertFinds(verdict(WebhookCheck::new), ClusterCode.WEBHOOK_UNTRUSTED, "expired at");
  }

  @Test
  void anApiServiceWhoseAppIsGoneIsNamed() {
    server.create(
        APIService.TYPE,
        """
        metadata: {name: v1.example.com}
        spec: {group: example.com, version: v1, groupPriorityMinimum: 9, versionPriority: 9, service: {namespace: default, name: gone}}
        """);
    assertThat(
            assertFinds(
                    verdict(ApiServiceCheck::new),
                    ClusterCode.APISERVICE_UNAVAILABLE,
                    "Service gone in default, which does not exist")
                .fix())
        .isEqualTo("kubectl delete apiservice/v1.example.com");
  }

  @Test
  void aNamespaceIsStuckOnlyAfterAWhile() {
    Namespace namespace =
        server.create(Namespace.TYPE, "metadata: {name: old, finalizers: [example.com/keep]}");
    server.client().delete(Namespace.TYPE, namespace.key(), DeleteOptions.EMPTY);
    assertThat(verdict(NamespaceCheck::new)).isInstanceOf(Verdict.Underway.class);
    later = Duration.ofMinutes(1);
    assertThat(
            assertFinds(
                    verdict(NamespaceCheck::new),
                    ClusterCode.NAMESPACE_STUCK,
                    "own finalizers: example.com/keep")
                .fix())
        .startsWith("kubectl patch namespace/old --type=merge");
  }

  @Test
  void etcdsMembersAndSpaceAreJudged() {
    List<Member> members =
        List.of(
            new Member("a", "10.0.0.1", true),
            new Member("b", "10.0.0.2", true),
            new Member("c", "10.0.0.3", false));
    try (Sight sight = sight(server.client())) {
      StoreCheck check = new StoreCheck(sight);
      List<Member> alive = members.subList(0, 2);
      assertThat(check.judge(new StoreReport(alive, 1, 100, List.of())))
          .isInstanceOf(Verdict.Sound.class);
      assertFinds(
          check.judge(new StoreReport(members, 1, 100, List.of())),
          ClusterCode.STORE_MEMBER_AWAY,
          "Server c at 10.0.0.3 is away from etcd. 2 of 3");
      assertFinds(
          check.judge(new StoreReport(alive, 95, 100, List.of())),
          ClusterCode.STORE_FULL,
          "will then refuse");
      assertFinds(
          check.judge(new StoreReport(alive, 1, 100, List.of("alarm:NOSPACE"))),
          ClusterCode.STORE_FULL,
          "refuses writes");
      assertFinds(
          check.judge(new StoreReport(alive, 1, 100, List.of("alarm:CORRUPT"))),
          ClusterCode.STORE_ALARM,
          "CORRUPT");
    }
  }
}
