package kemudi.server.auth.rbac;

import static kemudi.server.auth.Callers.binding;
import static kemudi.server.auth.Callers.grant;
import static kemudi.server.auth.Callers.may;
import static kemudi.server.auth.Callers.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.function.Function;
import kemudi.model.api.authorization.LocalSubjectAccessReview;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.api.authorization.SelfSubjectAccessReview;
import kemudi.model.api.authorization.SelfSubjectRulesReview;
import kemudi.model.api.authorization.SubjectAccessReview;
import kemudi.model.api.authorization.SubjectRulesReviewStatus;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.api.rbac.PolicyRule;
import kemudi.model.api.rbac.Role;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.object.ObjectKey;
import kemudi.server.TestServer;
import kemudi.server.auth.Callers;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RbacTest {
  @AutoClose private static final TestServer server = TestServer.whole();
  private final Client admin = server.client();

  @BeforeAll
  static void bindRoles() {
    server.client().createIfAbsent(Namespace.TYPE.named(ObjectKey.cluster("default")));
    List.of("view", "edit", "admin")
        .forEach(role -> server.client().create(binding(role, role + "er")));
    grant(
        server,
        "scaler",
        "[{verbs: [update], apiGroups: ['*'], resources: ['*/scale'], resourceNames: [web]}]");
  }

  @ParameterizedTest
  @CsvSource({
    "viewer, list, pods, default, '', true",
    "viewer, list, pods, kube-system, '', false",
    "viewer, list, pods, '', '', false",
    "viewer, get, secrets, default, a, false",
    "viewer, create, pods/exec, default, a, false",
    "viewer, get, imagestreams.image.openshift.io/layers, default, a, true",
    "viewer, update, imagestreams.image.openshift.io/layers, default, a, false",
    "editer, update, imagestreams.image.openshift.io/layers, default, a, true",
    "editer, get, secrets, default, a, true",
    "editer, create, rolebindings.rbac.authorization.k8s.io, default, '', false",
    "adminer, create, rolebindings.rbac.authorization.k8s.io, default, '', true",
    "adminer, list, pods, default, '', true",
    "scaler, update, deployments.apps/scale, any, web, true",
    "scaler, update, deployments.apps/scale, any, db, false",
    "scaler, update, deployments.apps, any, web, false",
    "stranger, list, pods, default, '', false",
  })
  void decides(
      String user, String verb, String resource, String namespace, String name, boolean allowed) {
    assertThat(may(server, User.of(user), verb, resource, namespace, name)).isEqualTo(allowed);
  }

  @Test
  void aGrantAndItsRevocationCountAtOnce() {
    Client carol = server.client(User.of("carol"));
    for (int i = 0; i < 30; i++) {
      RoleBinding binding = admin.create(binding("view", "carol"));
      assertThat(refusal(() -> carol.list(Pod.TYPE, Query.in("default")))).isEmpty();
      admin.delete(binding);
      assertThat(refusal(() -> carol.list(Pod.TYPE, Query.in("default"))))
          .isEqualTo(
              "403 pods is forbidden: User \"carol\" cannot list resource \"pods\" in API group \"\" in the namespace \"default\"");
    }
  }

  @Test
  void aRefusalNamesAMissingRole() {
    admin.create(binding("typo", "dave"));
    assertThat(refusal(() -> server.client(User.of("dave")).list(Pod.TYPE, Query.in("default"))))
        .endsWith(": RBAC: clusterrole.rbac.authorization.k8s.io \"typo\" not found");
  }

  @ParameterizedTest
  @CsvSource({
    "/version, 200",
    "/readyz, 200",
    "/apis, 403",
    "/api/v1/pods, 403",
    "/openid/v1/jwks, 403"
  })
  void strangersGetOnlyHealthAndVersion(String path, int code) {
    assertThat(Callers.call(server, "GET", path, null).code()).isEqualTo(code);
  }

  @Test
  void nobodyGivesMoreThanTheyHold() {
    Client owner = server.client(User.of("adminer"));
    PolicyRule pods =
        PolicyRule.EMPTY
            .addToApiGroups("")
            .addToResources("pods")
            .addToVerbs("get")
            .addToVerbs("delete");
    Role role = Role.TYPE.named(new ObjectKey("default", "mine"));
    assertThat(refusal(() -> owner.create(role.addToRules(pods.addToResources("nodes")))))
        .startsWith("403")
        .endsWith(
            "not currently held:\n{APIGroups:[\"\"], Resources:[\"nodes\"], Verbs:[\"get\" \"delete\"]}");
    assertThat(refusal(() -> owner.create(role.addToRules(pods.addToVerbs("*")))))
        .startsWith("403");
    Role made = owner.create(role.addToRules(pods));
    assertThat(refusal(() -> owner.update(made.addToRules(pods.addToResources("*")))))
        .startsWith("403");
    assertThat(refusal(() -> owner.create(binding("edit", "erin")))).isEmpty();
    assertThat(refusal(() -> owner.create(binding("cluster-admin", "erin")))).startsWith("403");
    assertThat(refusal(() -> owner.create(binding("not-yet", "erin")))).startsWith("404");
  }

  @Test
  void bindAndEscalateLiftThatLimit() {
    grant(
        server,
        "granter",
        """
        [{verbs: [create], apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings, clusterroles]},
         {verbs: [bind, escalate], apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [view, big]}]""");
    Client granter = server.client(User.of("granter"));
    PolicyRule all = PolicyRule.EMPTY.addToVerbs("*").addToNonResourceURLs("*");
    assertThat(refusal(() -> granter.create(binding("view", "frank")))).isEmpty();
    assertThat(refusal(() -> granter.create(binding("edit", "frank")))).startsWith("403");
    assertThat(
            refusal(
                () ->
                    granter.create(
                        ClusterRole.TYPE.named(ObjectKey.cluster("big")).addToRules(all))))
        .isEmpty();
    ClusterRole other = ClusterRole.TYPE.named(ObjectKey.cluster("other"));
    assertThat(refusal(() -> granter.create(other.addToRules(all)))).startsWith("403");
    assertThat(
            refusal(
                () ->
                    granter.create(
                        other.editAggregationRule(
                            rule -> rule.addToClusterRoleSelectors(LabelSelector.EMPTY)))))
        .endsWith("must have cluster-admin privileges to use the aggregationRule");
  }

  @Test
  void aggregationReachesAdminThroughViewAndEditAndIsUndone() {
    ClusterRole widgets =
        server.create(
            ClusterRole.TYPE,
            """
            metadata: {name: widgets, labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}
            rules: [{verbs: [get], apiGroups: [example.com], resources: [widgets]}]""");
    await()
        .until(() -> may(server, User.of("adminer"), "get", "widgets.example.com", "default", "a"));
    admin.delete(widgets);
    await()
        .until(
            () -> !may(server, User.of("adminer"), "get", "widgets.example.com", "default", "a"));
  }

  @Test
  void defaultsAreRestoredButAdditionsAndOptOutsStay() {
    PolicyRule added = PolicyRule.EMPTY.addToVerbs("get").addToNonResourceURLs("/extra");
    ClusterRole original = admin.get(ClusterRole.TYPE, ObjectKey.cluster("system:heapster"));
    admin.update(original.withRules(List.of(added)));
    ClusterRole optedOut =
        admin.update(
            admin
                .get(ClusterRole.TYPE, ObjectKey.cluster("system:kube-dns"))
                .withRules(List.of())
                .editMetadata(
                    metadata -> metadata.putInAnnotations(DefaultPolicy.AUTO_UPDATE, "false")));
    admin.delete(
        ClusterRoleBinding.TYPE, ObjectKey.cluster("system:monitoring"), DeleteOptions.EMPTY);

    DefaultRoles.ensure(admin);

    assertThat(admin.get(ClusterRole.TYPE, original.key()).rules())
        .containsAll(original.rules())
        .contains(added);
    assertThat(admin.get(ClusterRole.TYPE, optedOut.key())).isEqualTo(optedOut);
    assertThat(admin.find(ClusterRoleBinding.TYPE, ObjectKey.cluster("system:monitoring")))
        .isPresent();
    List<ClusterRole> settled = admin.list(ClusterRole.TYPE, Query.ALL).items();
    DefaultRoles.ensure(admin);
    assertThat(admin.list(ClusterRole.TYPE, Query.ALL).items()).isEqualTo(settled);
  }

  @Test
  void callersCanAskAboutThemselves() {
    Client viewer = server.client(User.of("viewer"));
    ResourceAttributes pods =
        ResourceAttributes.EMPTY.withVerb("list").withResource("pods").withNamespace("default");
    assertThat(
            viewer
                .create(
                    SelfSubjectAccessReview.EMPTY.editSpec(
                        spec -> spec.withResourceAttributes(pods)))
                .status()
                .reason())
        .isEqualTo(
            "RBAC: allowed by RoleBinding \"view-viewer/default\" of ClusterRole \"view\" to User \"viewer\"");
    SubjectRulesReviewStatus rules =
        viewer
            .create(SelfSubjectRulesReview.EMPTY.editSpec(spec -> spec.withNamespace("default")))
            .status();
    assertThat(rules.resourceRules()).anyMatch(rule -> rule.resources().contains("pods"));
    assertThat(rules.nonResourceRules())
        .anyMatch(rule -> rule.nonResourceURLs().contains("/version"));
  }

  @ParameterizedTest
  @CsvSource({"list, true", "delete, false"})
  void anAdministratorCanAskAboutAnother(String verb, boolean allowed) {
    SubjectAccessReview review =
        SubjectAccessReview.EMPTY.editSpec(
            spec ->
                spec.withUser("viewer")
                    .editResourceAttributes(
                        to -> to.withVerb(verb).withResource("pods").withNamespace("default")));
    assertThat(admin.create(review).status().allowed()).isEqualTo(allowed);
  }

  @Test
  void aLocalReviewStaysInItsNamespace() {
    Function<String, LocalSubjectAccessReview> about =
        namespace ->
            LocalSubjectAccessReview.TYPE
                .named(new ObjectKey("default", ""))
                .editSpec(
                    spec ->
                        spec.withUser("viewer")
                            .editResourceAttributes(
                                to ->
                                    to.withVerb("list")
                                        .withResource("pods")
                                        .withNamespace(namespace)));
    assertThat(admin.create(about.apply("default")).status().allowed()).isTrue();
    assertThat(refusal(() -> admin.create(about.apply("kube-system"))))
        .startsWith("422")
        .contains("must match metadata.namespace");
  }

  @Test
  void reportsEveryMistakeAtOnce() {
    assertThat(
            refusal(
                () ->
                    server.create(
                        Role.TYPE,
                        "{metadata: {name: a}, rules: [{}, {verbs: [get], nonResourceURLs: [/]}]}")))
        .contains(
            "422",
            "rules[0].verbs",
            "rules[0].apiGroups",
            "rules[0].resources",
            "rules[1].nonResourceURLs");
    assertThat(
            refusal(
                () ->
                    server.create(
                        ClusterRoleBinding.TYPE,
                        "{metadata: {name: a}, roleRef: {kind: Role}, subjects: [{kind: ServiceAccount, name: a}, {kind: user, name: b}]}")))
        .contains("roleRef.kind", "roleRef.name", "subjects[0].namespace", "subjects[1].kind");
    RoleBinding binding = admin.create(binding("view", "gail"));
    assertThat(refusal(() -> admin.update(binding.editRoleRef(role -> role.withName("edit")))))
        .contains("cannot change roleRef");
  }
}
