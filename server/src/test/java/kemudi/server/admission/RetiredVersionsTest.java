package kemudi.server.admission;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicy;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicyBinding;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.rbac.Role;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.client.Query;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ResourceType;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A workload in a removed version meets every guard that is aimed at `apps/v1`.
@ParameterizedClass
@CsvSource({"extensions,v1beta1", "apps,v1beta1", "apps,v1beta2"})
class RetiredVersionsTest {
  @AutoClose static final TestServer SERVER = TestServer.api();
  private static final String SPEC =
      "spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}";

  private final Tenant tenant = new Tenant(SERVER);
  private final ResourceType<AnyResource> old;

  RetiredVersionsTest(String group, String version) {
    old = ResourceType.dynamic(group, version, "Deployment", "deployments", true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"apiGroups: [apps], apiVersions: [v1]", "apiGroups: ['*'], apiVersions: ['*']"})
  void aPolicySeesAppsV1(String rule) {
    tenant.create(old, "before", SPEC);
    deny(
        "Exact",
        rule,
        "[request.kind, request.requestKind].exists(k, k.group != 'apps' || k.version != 'v1') || [object, oldObject].exists(o, o != null && o.apiVersion != 'apps/v1')");

    assertThat(tenant.attempt(old, "d", SPEC)).endsWith("denied request: seen");
    assertThat(Tenant.outcome(() -> SERVER.client().update(tenant.object(old, "before", SPEC))))
        .endsWith("denied request: seen");
    assertThat(
            Tenant.outcome(
                () -> SERVER.client().delete(old, tenant.key("before"), DeleteOptions.EMPTY)))
        .endsWith("denied request: seen");
  }

  @Test
  void aRuleForTheOldVersionAloneTakesNothing() {
    deny(
        "Equivalent",
        "apiGroups: [%s], apiVersions: [%s]".formatted(old.group(), old.version()),
        "false");
    assertThat(tenant.attempt(old, "d", SPEC)).isEqualTo("allowed");
  }

  @Test
  void aQuotaCountsIt() {
    tenant.create(ResourceQuota.TYPE, "q", "spec: {hard: {count/deployments.apps: 1}}");
    tenant.create(old, "first", SPEC);
    assertThat(tenant.attempt(old, "second", SPEC)).contains("exceeded quota");
  }

  @ParameterizedTest
  @CsvSource({"apps,allowed", "extensions,403"})
  void itTakesARightInApps(String group, String expected) {
    tenant.create(
        Role.TYPE, "r", "rules: [{verbs: ['*'], apiGroups: [" + group + "], resources: ['*']}]");
    tenant.create(
        RoleBinding.TYPE, "r", "roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: u}]");
    assertThat(
            Tenant.outcome(() -> SERVER.client(User.of("u")).create(tenant.object(old, "d", SPEC))))
        .startsWith(expected);
  }

  @Test
  void itIsScaledAndFollowedByName() {
    tenant.create(old, "d", SPEC);
    String path = "/apis/%s/namespaces/%s/deployments".formatted(old.apiVersion(), tenant.name);
    SERVER.call(
        "PATCH",
        path + "/d/scale",
        "{\"spec\":{\"replicas\":3}}",
        "Content-Type",
        "application/merge-patch+json");

    assertThat(
            SERVER
                .client()
                .list(old, Query.in(tenant.name).withField("metadata.name", "d"))
                .items())
        .map(each -> each.json().object("spec").integer("replicas"))
        .containsExactly(3L);
    assertThat(SERVER.call("GET", path + "?watch=true", null).code()).isEqualTo(405);
  }

  private void deny(String matchPolicy, String rule, String unless) {
    tenant.create(
        ValidatingAdmissionPolicy.TYPE,
        tenant.name,
        "spec: {matchConstraints: {matchPolicy: %s, %s, resourceRules: [{operations: ['*'], resources: [deployments], %s}]}, validations: [{message: seen, expression: \"%s\"}]}"
            .formatted(matchPolicy, tenant.selector(), rule, unless));
    tenant.create(
        ValidatingAdmissionPolicyBinding.TYPE,
        tenant.name,
        "spec: {policyName: %s, validationActions: [Deny]}".formatted(tenant.name));
  }
}
