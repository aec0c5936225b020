package kemudi.server.admission.policy;

import java.util.Objects;
import kemudi.model.api.admissionregistration.ParamKind;
import kemudi.model.api.admissionregistration.ParamRef;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicy;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicyBinding;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicyBindingSpec;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.Versions;
import kemudi.server.auth.Access;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.User;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// A policy's messages can show its parameters, so whoever names them must be able to read them.
public final class ParameterAccess implements Admission {
  private static final ResourceType<?> ANY = ResourceType.dynamic("*", "*", "", "*", true);

  private final Client client;
  private final Versions versions;
  private final Authorizer authorizer;

  public ParameterAccess(Client client, Versions versions, Authorizer authorizer) {
    this.client = client;
    this.versions = versions;
    this.authorizer = authorizer;
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (object == null) {
      return;
    }
    JsonObject old = Objects.requireNonNullElse(request.old(), JsonObject.EMPTY);
    if (request.type().equals(ValidatingAdmissionPolicy.TYPE)) {
      ParamKind kind = new ValidatingAdmissionPolicy(object).spec().paramKind();
      if (kind != null && !kind.equals(new ValidatingAdmissionPolicy(old).spec().paramKind())) {
        require(
            kind,
            new ObjectKey("*", "*"),
            "paramKind",
            request,
            "must have \"get\" permission on all objects of the referenced paramKind (kind=%s, apiVersion=%s)"
                .formatted(kind.kind(), kind.apiVersion()));
      }
    } else if (request.type().equals(ValidatingAdmissionPolicyBinding.TYPE)) {
      check(
          new ValidatingAdmissionPolicyBinding(object).spec(),
          new ValidatingAdmissionPolicyBinding(old).spec(),
          request);
    }
  }

  private void check(
      ValidatingAdmissionPolicyBindingSpec binding,
      ValidatingAdmissionPolicyBindingSpec old,
      AdmissionRequest request) {
    ParamRef reference = binding.paramRef();
    if (reference != null
        && !(reference.equals(old.paramRef()) && binding.policyName().equals(old.policyName()))) {
      ParamKind kind =
          client
              .find(ValidatingAdmissionPolicy.TYPE, ObjectKey.cluster(binding.policyName()))
              .map(policy -> policy.spec().paramKindOrEmpty())
              .orElse(ParamKind.EMPTY);
      require(
          kind,
          new ObjectKey(reference.namespace(), reference.name()),
          "paramRef",
          request,
          "does not have \"get\" permission on the object referenced by paramRef");
    }
  }

  /// A kind that is not served yet could turn out to be any.
  private void require(
      ParamKind kind, ObjectKey key, String field, AdmissionRequest request, String lack) {
    User user = request.context().user();
    if (!authorizer
        .decide(
            user, Access.ToResource.of("get", Parameters.typeOf(kind, versions).orElse(ANY), key))
        .allowed()) {
      FieldErrors errors = new FieldErrors();
      errors.at("spec", field).forbidden("user " + user.name() + " " + lack);
      errors.throwIfAny(request.type(), request.key().name());
    }
  }
}
