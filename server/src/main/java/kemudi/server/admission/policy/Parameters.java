package kemudi.server.admission.policy;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.admissionregistration.ParamKind;
import kemudi.model.api.admissionregistration.ParamRef;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicySpec;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.Json;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.admission.Versions;
import kemudi.server.rules.KindRules;

/// Finds the objects that a binding gives to its policy as `params`.
final class Parameters {
  /// A policy or a binding cannot be used as it stands.
  static final class Misconfigured extends Exception {
    private static final long serialVersionUID = 1;

    Misconfigured(String message) {
      super(message, null, false, false);
    }
  }

  private final Client client;
  private final Versions versions;

  Parameters(Client client, Versions versions) {
    this.client = client;
    this.versions = versions;
  }

  static Optional<ResourceType<?>> typeOf(ParamKind kind, Versions versions) {
    return versions.find(kind.apiVersion(), kind.kind()).map(KindRules::type);
  }

  /// The policy's type of parameters, if it takes any.
  Optional<ResourceType<?>> typeOf(ValidatingAdmissionPolicySpec policy) throws Misconfigured {
    ParamKind kind = policy.paramKind();
    if (kind == null) {
      return Optional.empty();
    }
    String version = kind.apiVersion().contains("/") ? kind.apiVersion() : "/" + kind.apiVersion();
    return Optional.of(
        typeOf(kind, versions)
            .orElseThrow(
                () ->
                    new Misconfigured(
                        "failed to find resource referenced by paramKind: '"
                            + version
                            + ", Kind="
                            + kind.kind()
                            + "'")));
  }

  /// The policy runs once for each. Takes the namespace of the request.
  <T extends Resource<T>> List<Json> find(
      ResourceType<T> type, ParamRef reference, String requested) throws Misconfigured {
    if (!type.namespaced() && !reference.namespace().isEmpty()) {
      throw new Misconfigured(
          "paramRef.namespace must not be provided for a cluster-scoped `paramKind`");
    }
    String namespace =
        type.namespaced() && reference.namespace().isEmpty() ? requested : reference.namespace();
    if (type.namespaced() && namespace.isEmpty()) {
      throw new Misconfigured(
          "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources");
    }
    List<T> found =
        reference.name().isEmpty()
            ? client
                .list(type, Query.in(namespace).withLabels(Selector.of(reference.selector())))
                .items()
            : client.find(type, new ObjectKey(namespace, reference.name())).stream().toList();
    if (found.isEmpty() && reference.parameterNotFoundActionOr("").equals("Deny")) {
      throw new Misconfigured(
          "no params found for policy binding with `Deny` parameterNotFoundAction");
    }
    return found.stream().<Json>map(Resource::json).toList();
  }
}
