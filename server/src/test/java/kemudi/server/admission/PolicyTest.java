package kemudi.server.admission;

import static kemudi.server.admission.Tenant.outcome;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicy;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicyBinding;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Secret;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.client.Client;
import kemudi.model.object.ObjectKey;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import kemudi.server.controllers.Samples;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  @AutoClose static final TestServer SERVER = TestServer.whole();

  private static final String SECRETS =
      "matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [secrets]}]}";
  private static final String PARAMS =
      "paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: 'object.metadata.name != params.data.banned'}]";

  private final Tenant tenant = new Tenant(SERVER);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      validations: [{expression: "object.metadata.name == 's' && oldObject == null"}] | allowed
      validations: [{expression: '1 > 2'}] | 422 failed expression: 1 > 2
      validations: [{expression: 'false', message: never, reason: Forbidden}] | 403 never
      validations: [{expression: 'false', messageExpression: "'not ' + request.name"}] | 422 not s
      validations: [{expression: 'false', message: plain, messageExpression: 'string(object.x)'}] | 422 plain
      validations: [{expression: 'object.x == 1'}] | 422 expression 'object.x == 1' resulted in error: no such key: x
      validations: [{expression: 'object.x == 1'}], failurePolicy: Ignore | allowed
      validations: [{expression: 'false'}], matchConditions: [{name: c, expression: 'request.dryRun'}] | allowed
      validations: [{expression: 'variables.b'}], variables: [{name: unused, expression: object.x}, {name: a, expression: '1 + 1'}, {name: b, expression: 'variables.a == 2'}] | allowed
      validations: [{expression: 'variables.a == 1'}], variables: [{name: a, expression: object.x}] | 422 expression 'variables.a == 1' resulted in error: composited variable "a" fails to evaluate: no such key: x
      validations: [{expression: "namespaceObject != null && namespaceObject.metadata.labels.tier == 'test' && request.namespace == namespaceObject.metadata.name"}] | allowed
      validations: [{expression: "authorizer.requestResource.check('delete').allowed() && request.userInfo.username == 'admin'"}] | allowed
      validations: [{expression: "!authorizer.serviceAccount('a', 'b').group('').resource('pods').namespace('c').name('d').check('get').allowed()"}] | allowed
      validations: [{expression: "authorizer.serviceAccount('a', 'b').path('/version').check('get').allowed()"}] | allowed
      """)
  void aRequestFaresAsThePolicySays(String spec, String expected) {
    bind(spec, "validationActions: [Deny]");
    assertThat(create("s")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"1, failed expression", "3, allowed"})
  void aDeploymentIsJudgedWithItsDefaults(int replicas, String expected) {
    tenant.create(
        ValidatingAdmissionPolicy.TYPE,
        tenant.name,
        """
        spec: {matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}]},
          validations: [{expression: 'object.spec.replicas > 1 && object.spec.revisionHistoryLimit == 10'}]}""");
    tenant.create(
        ValidatingAdmissionPolicyBinding.TYPE,
        tenant.name,
        "spec: {policyName: %s, matchResources: {%s}, validationActions: [Deny]}"
            .formatted(tenant.name, tenant.selector()));
    assertThat(
            tenant.attempt(
                Deployment.TYPE, "d", "spec: " + Samples.deployment("d", replicas).spec().json()))
        .contains(expected);
  }

  @Test
  void aBindingCanWarnInstead() {
    bind("validations: [{expression: 'false', message: hm}]", "validationActions: [Warn, Audit]");
    TestServer.Answer answer =
        SERVER.call(
            "POST",
            "/api/v1/namespaces/" + tenant.name + "/secrets",
            "{\"metadata\": {\"name\": \"s\"}}",
            "Content-Type",
            "application/json");
    assertThat(answer.code()).isEqualTo(201);
    assertThat(answer.warnings())
        .containsExactly(
            "299 - \"Validation failed for ValidatingAdmissionPolicy '%1$s' with binding '%1$s': hm\""
                .formatted(tenant.name));
  }

  @Test
  void everyParameterThatIsSelectedMustBeSatisfied() {
    bind(
        PARAMS,
        "validationActions: [Deny], paramRef: {selector: {matchLabels: {a: b}}, parameterNotFoundAction: Deny}");
    assertThat(create("s"))
        .isEqualTo(
            "422 failed to configure binding: no params found for policy binding with `Deny` parameterNotFoundAction");
    List.of("p", "q")
        .forEach(
            name ->
                tenant.create(
                    ConfigMap.TYPE,
                    name,
                    "metadata: {labels: {a: b}}, data: {banned: " + name + "}"));
    assertThat(create("q")).startsWith("422 failed expression");
    assertThat(create("s")).isEqualTo("allowed");
  }

  @Test
  void whoeverNamesParametersMustBeAbleToReadThem() {
    tenant.create(
        ClusterRole.TYPE,
        "author",
        "rules: [{verbs: [create], apiGroups: [admissionregistration.k8s.io], resources: ['*']}]");
    tenant.create(
        ClusterRoleBinding.TYPE,
        "author",
        "roleRef: {kind: ClusterRole, name: author}, subjects: [{kind: User, name: author}]");
    Client author = SERVER.client(User.of("author"));
    assertThat(
            outcome(
                () ->
                    author.create(
                        tenant.object(
                            ValidatingAdmissionPolicy.TYPE,
                            "p",
                            "spec: {" + SECRETS + ", " + PARAMS + "}"))))
        .contains("spec.paramKind: Forbidden");
    assertThat(
            outcome(
                () ->
                    author.create(
                        tenant.object(
                            ValidatingAdmissionPolicyBinding.TYPE,
                            "p",
                            "spec: {policyName: p, validationActions: [Deny], paramRef: {name: x, parameterNotFoundAction: Allow}}"))))
        .contains("spec.paramRef: Forbidden");
  }

  @Test
  void theStatusNamesAMisspeltField() {
    bind(
        "validations: [{expression: \"object.metadata.labels.a == object.type\"}, {expression: 'object.tpye == 1'}]",
        "validationActions: [Deny]");
    eventually(
        () ->
            assertThat(
                    SERVER
                        .client()
                        .get(ValidatingAdmissionPolicy.TYPE, ObjectKey.cluster(tenant.name))
                        .status()
                        .typeCheckingOrEmpty()
                        .expressionWarnings())
                .extracting(each -> each.fieldRef() + " " + each.warning())
                .singleElement()
                .asString()
                .startsWith(
                    "spec.validations[1].expression /v1, Kind=Secret: ERROR: <input>:1:7: undefined field 'tpye'"));
  }

  private void bind(String policy, String binding) {
    tenant.create(
        ValidatingAdmissionPolicy.TYPE, tenant.name, "spec: {" + SECRETS + ", " + policy + "}");
    tenant.create(
        ValidatingAdmissionPolicyBinding.TYPE,
        tenant.name,
        "spec: {policyName: %s, matchResources: {%s}, %s}"
            .formatted(tenant.name, tenant.selector(), binding));
  }

  /// The outcome, less the words that every refusal starts with.
  private String create(String name) {
    return tenant
        .attempt(Secret.TYPE, name, "")
        .replace(
            "secrets \"%s\" is forbidden: ValidatingAdmissionPolicy '%2$s' with binding '%2$s' denied request: "
                .formatted(name, tenant.name),
            "");
  }
}
