package kemudi.server.kinds.admissionregistration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import kemudi.model.api.admissionregistration.MutatingWebhookConfiguration;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicy;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicyBinding;
import kemudi.model.api.admissionregistration.ValidatingWebhookConfiguration;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionKindsTest {
  @AutoClose static final TestServer SERVER = TestServer.api();

  @Test
  void aWebhookGetsUpstreamsDefaults() {
    JsonObject webhook =
        SERVER
            .create(
                MutatingWebhookConfiguration.TYPE,
                """
        metadata: {name: m}
        webhooks:
        - {name: a.b.c, clientConfig: {service: {name: a, namespace: b}}, sideEffects: None, admissionReviewVersions: [v1],
           rules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [b]}]}
        """)
            .webhooks()
            .getFirst()
            .json();
    assertThat(webhook)
        .isEqualTo(
            YamlReader.readObject(
                """
        {name: a.b.c, clientConfig: {service: {name: a, namespace: b, port: 443}}, sideEffects: None, admissionReviewVersions: [v1],
         rules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [b], scope: '*'}], failurePolicy: Fail,
         matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, reinvocationPolicy: Never, timeoutSeconds: 10}"""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      name: a.b | name: Invalid value: "a.b": should be a domain with at least three segments
      timeoutSeconds: 31 | timeoutSeconds: Invalid value: 31
      sideEffects: Some | sideEffects: Unsupported value: "Some"
      admissionReviewVersions: [v2] | admissionReviewVersions: Invalid value: ["v2"]: must include at least one of v1, v1beta1
      clientConfig: {} | clientConfig: Required value: exactly one of url or service is required
      clientConfig: {url: 'http://a'} | clientConfig.url: Invalid value: "http"
      clientConfig: {url: 'https://a?b'} | clientConfig.url: Invalid value: "b": query parameters
      clientConfig: {service: {name: a, namespace: b, path: /a//b}} | clientConfig.service.path: Invalid value: "/a//b": segment[1] may not be empty
      rules: [{resources: [b/*, b/c]}] | rules[0].resources[1]: Invalid value: "b/c": if 'b/*' is present, must not specify b/c
      matchConditions: [{name: a, expression: '1'}] | matchConditions[0].expression: Invalid value: "1": must evaluate to bool but got int
      """)
  void aWrongWebhookIsRefused(String fields, String error) {
    assertThatThrownBy(
            () ->
                SERVER.create(
                    ValidatingWebhookConfiguration.TYPE,
                    "{metadata: {name: v}, webhooks: [{" + fields + "}]}"))
        .hasMessageContaining("webhooks[0]." + error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      matchConstraints: {} | matchConstraints.resourceRules: Required value
      paramKind: {apiVersion: v1} | paramKind.kind: Required value
      validations: [{expression: object.x}] | validations[0].expression: Invalid value: "object.x": must evaluate to bool but got dyn
      validations: [{expression: params}] | validations[0].expression: Invalid value: "params": compilation failed: ERROR: <input>:1:1: undeclared reference to 'params'
      validations: [{messageExpression: authorizer}] | validations[0].messageExpression: Invalid value: "authorizer": compilation failed
      variables: [{name: a-b}] | variables[0].name: Invalid value: "a-b": must be a valid CEL identifier
      auditAnnotations: [{key: a, valueExpression: '1'}] | auditAnnotations[0].valueExpression: Invalid value: "1": must evaluate to one of [string null_type] but got int
      """)
  void aWrongPolicyIsRefused(String fields, String error) {
    assertThatThrownBy(
            () ->
                SERVER.create(
                    ValidatingAdmissionPolicy.TYPE,
                    "{metadata: {name: p}, spec: {" + fields + "}}"))
        .hasMessageContaining("spec." + error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      validationActions: [] | validationActions: Required value
      validationActions: [Deny, Warn] | validationActions: Invalid value: ["Deny","Warn"]: must not contain both
      paramRef: {name: a, selector: {}} | paramRef.selector: Forbidden: name and selector are mutually exclusive
      paramRef: {name: a} | paramRef.parameterNotFoundAction: Required value
      """)
  void aWrongBindingIsRefused(String fields, String error) {
    assertThatThrownBy(
            () ->
                SERVER.create(
                    ValidatingAdmissionPolicyBinding.TYPE,
                    "{metadata: {name: b}, spec: {" + fields + "}}"))
        .hasMessageContaining("spec." + error);
  }
}
