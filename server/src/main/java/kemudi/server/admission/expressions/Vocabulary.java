package kemudi.server.admission.expressions;

import java.util.HashMap;
import java.util.Map;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicySpec;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.matching.Invocation;
import kemudi.server.auth.Authorizer;
import kemudi.server.cel.Environment;
import kemudi.server.cel.Shape;

/// The variables that one expression of a webhook or a policy may name.
public final class Vocabulary {
  private static final JsonObject SCHEMAS =
      YamlReader.readObject(
          """
      parts:
        - &text {type: string}
        - &texts {type: array, items: *text}
        - &labels {type: object, additionalProperties: *text}
        - &kind {type: object, properties: {group: *text, version: *text, kind: *text}}
        - &resource {type: object, properties: {group: *text, version: *text, resource: *text}}
      request:
        type: object
        properties:
          kind: *kind
          requestKind: *kind
          resource: *resource
          requestResource: *resource
          subResource: *text
          requestSubResource: *text
          name: *text
          namespace: *text
          operation: *text
          dryRun: {type: boolean}
          options: {}
          userInfo:
            type: object
            properties:
              username: *text
              uid: *text
              groups: *texts
              extra: {type: object, additionalProperties: *texts}
      namespace:
        type: object
        properties:
          metadata:
            type: object
            properties:
              name: *text
              generateName: *text
              namespace: *text
              uid: *text
              resourceVersion: *text
              generation: {type: integer}
              labels: *labels
              annotations: *labels
              finalizers: *texts
              creationTimestamp: &time {type: string, format: date-time}
              deletionTimestamp: *time
              deletionGracePeriodSeconds: {type: integer}
          spec: {type: object, properties: {finalizers: *texts}}
          status: {type: object, properties: {phase: *text, conditions: {type: array, items: {}}}}
      """);

  /// The request and its objects.
  public static final Vocabulary REQUEST =
      new Vocabulary(
          Environment.standard()
              .with(AuthorizerLibrary.functions())
              .with("object", Shape.DYNAMIC)
              .with("oldObject", Shape.DYNAMIC)
              .with(
                  "request",
                  Shape.ofSchema("kubernetes.AdmissionRequest", SCHEMAS.object("request"), false))
              .with(
                  "namespaceObject",
                  Shape.ofSchema("kubernetes.Namespace", SCHEMAS.object("namespace"), false)),
          Map.of());

  /// What a webhook's match condition may name.
  public static final Vocabulary WEBHOOK = REQUEST.withAuthorizer();

  private final Environment environment;
  private final Map<String, Shape> variables;

  private Vocabulary(Environment environment, Map<String, Shape> variables) {
    this.environment = environment;
    this.variables = variables;
  }

  /// What every expression of a policy may name.
  public static Vocabulary of(ValidatingAdmissionPolicySpec policy) {
    return policy.paramKind() == null ? REQUEST : REQUEST.with("params", Shape.DYNAMIC);
  }

  /// The values of all but `params`, `variables` and `namespaceObject`, which start as null.
  public static Map<String, Object> values(Invocation invocation, Authorizer authorizer) {
    AdmissionRequest request = invocation.request();
    var principal = new AuthorizerLibrary.Principal(authorizer, request.context().user());
    var group = new AuthorizerLibrary.GroupCheck(principal, request.type().group());
    Map<String, Object> values = new HashMap<>();
    values.put("object", invocation.objectOrNull());
    values.put("oldObject", invocation.oldOrNull());
    values.put("request", invocation.describe());
    values.put("params", JsonNull.NULL);
    values.put("namespaceObject", JsonNull.NULL);
    values.put("authorizer", principal);
    values.put(
        "authorizer.requestResource",
        new AuthorizerLibrary.ResourceCheck(
            group, request.type().resource(), request.subresource(), request.key()));
    return values;
  }

  public Vocabulary with(String name, Shape shape) {
    return new Vocabulary(environment.with(name, shape), variables);
  }

  /// For all but a message, which must not tell the requester what others may do.
  public Vocabulary withAuthorizer() {
    return with("authorizer", Shape.ofType(AuthorizerLibrary.PRINCIPAL.declared()))
        .with("authorizer.requestResource", Shape.ofType(AuthorizerLibrary.RESOURCE.declared()));
  }

  /// Adds a field to `variables`.
  public Vocabulary withVariable(String name, Shape shape) {
    Map<String, Shape> more = new HashMap<>(variables);
    more.put(name, shape);
    return new Vocabulary(
        environment.with("variables", Shape.ofFields("kubernetes.variables", more)), more);
  }

  /// Throws an `ExpressionException` if the text is wrong.
  public Clause compile(String text) {
    return new Clause(text.strip(), environment.compile(text.strip()));
  }
}
