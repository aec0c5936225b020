package kemudi.server.admission.policy;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import kemudi.model.api.admissionregistration.ParamRef;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicy;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicyBinding;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicyBindingSpec;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicySpec;
import kemudi.model.api.meta.StatusCause;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.Configuration;
import kemudi.server.admission.Versions;
import kemudi.server.admission.expressions.Vocabulary;
import kemudi.server.admission.matching.Criteria;
import kemudi.server.admission.matching.Invocation;
import kemudi.server.admission.matching.RequestMatcher;
import kemudi.server.admission.policy.CompiledPolicy.Objection;
import kemudi.server.auth.Authorizer;
import org.jspecify.annotations.Nullable;

/// Judges a request by each policy that is bound to it.
public final class ValidatingPolicies implements Admission {
  /// Reviews change nothing, and a policy must never stand in the way of its own removal.
  private static final Set<String> EXEMPT =
      Set.of(
          "validatingadmissionpolicies.admissionregistration.k8s.io",
          "validatingadmissionpolicybindings.admissionregistration.k8s.io",
          "selfsubjectreviews.authentication.k8s.io",
          "tokenreviews.authentication.k8s.io",
          "localsubjectaccessreviews.authorization.k8s.io",
          "selfsubjectaccessreviews.authorization.k8s.io",
          "selfsubjectrulesreviews.authorization.k8s.io",
          "subjectaccessreviews.authorization.k8s.io");

  private record Policy(
      String name,
      ValidatingAdmissionPolicySpec spec,
      Criteria criteria,
      Supplier<CompiledPolicy> compiled) {
    static Policy of(ValidatingAdmissionPolicy policy) {
      ValidatingAdmissionPolicySpec spec = policy.spec();
      return new Policy(
          policy.name(),
          spec,
          Criteria.of(spec.matchConstraintsOrEmpty()),
          Suppliers.memoize(() -> new CompiledPolicy(spec)));
    }

    boolean mayFail() {
      return spec.failurePolicyOr("").equals("Ignore");
    }
  }

  private record Binding(
      String name, ValidatingAdmissionPolicyBindingSpec spec, Criteria criteria) {
    static Binding of(ValidatingAdmissionPolicyBinding binding) {
      return new Binding(
          binding.name(), binding.spec(), Criteria.of(binding.spec().matchResourcesOrEmpty()));
    }
  }

  private final Supplier<List<Policy>> policies;
  private final Supplier<Map<String, List<Binding>>> bindingsByPolicy;
  private final RequestMatcher matcher;
  private final Parameters parameters;
  private final Authorizer authorizer;

  public ValidatingPolicies(
      Configuration configuration, Client client, Versions versions, Authorizer authorizer) {
    this.policies =
        configuration.digest(
            ValidatingAdmissionPolicy.TYPE, all -> all.stream().map(Policy::of).toList());
    this.bindingsByPolicy =
        configuration.digest(
            ValidatingAdmissionPolicyBinding.TYPE,
            all ->
                all.stream()
                    .map(Binding::of)
                    .collect(Collectors.groupingBy(binding -> binding.spec().policyName())));
    this.matcher = new RequestMatcher(client, versions);
    this.parameters = new Parameters(client, versions);
    this.authorizer = authorizer;
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    Map<String, List<Binding>> bindings = bindingsByPolicy.get();
    if (bindings.isEmpty() || EXEMPT.contains(request.type().groupResource())) {
      return;
    }
    List<ApiException> refusals = new ArrayList<>(); // all run, so that every warning is heard
    for (Policy policy : policies.get()) {
      List<Binding> bound = bindings.getOrDefault(policy.name(), List.of());
      if (!bound.isEmpty()) {
        matcher
            .match(policy.criteria(), object, request)
            .ifPresent(invocation -> apply(policy, bound, invocation, refusals));
      }
    }
    if (!refusals.isEmpty()) {
      throw refusals.getFirst();
    }
  }

  private void apply(
      Policy policy, List<Binding> bindings, Invocation invocation, List<ApiException> refusals) {
    AdmissionRequest request = invocation.request();
    String subject = "ValidatingAdmissionPolicy '" + policy.name() + "'";
    Optional<ResourceType<?>> paramType;
    try {
      paramType = parameters.typeOf(policy.spec());
    } catch (Parameters.Misconfigured e) {
      if (!policy.mayFail()) {
        refusals.add(
            refusal(
                subject, Objection.of("failed to configure policy: " + e.getMessage()), request));
      }
      return;
    }
    for (Binding binding : bindings) {
      if (matcher.select(binding.criteria(), invocation.object(), request).isEmpty()) {
        continue;
      }
      String bound = subject + " with binding '" + binding.name() + "'";
      List<String> actions = binding.spec().validationActions();
      try {
        for (Objection objection : objections(policy, paramType, binding, invocation)) {
          if (actions.contains("Audit")) {
            request
                .context()
                .audit("validation.policy.admission.k8s.io/" + binding.name(), objection.message());
          }
          if (actions.contains("Deny")) {
            refusals.add(refusal(bound, objection, request));
          } else if (actions.contains("Warn")) {
            request.context().warn("Validation failed for " + bound + ": " + objection.message());
          }
        }
      } catch (Parameters.Misconfigured e) {
        if (!policy.mayFail()) {
          refusals.add(
              refusal(
                  bound, Objection.of("failed to configure binding: " + e.getMessage()), request));
        }
      }
    }
  }

  private List<Objection> objections(
      Policy policy, Optional<ResourceType<?>> paramType, Binding binding, Invocation invocation)
      throws Parameters.Misconfigured {
    ParamRef reference = binding.spec().paramRef();
    List<Json> allParams =
        paramType.isEmpty() || reference == null
            ? List.of(JsonNull.NULL)
            : parameters.find(paramType.get(), reference, invocation.request().key().namespace());
    Map<String, Object> values = Vocabulary.values(invocation, authorizer);
    matcher
        .namespaceOf(invocation.request())
        .ifPresent(namespace -> values.put("namespaceObject", namespace.json()));
    List<Objection> objections = new ArrayList<>();
    for (Json params : allParams) {
      values.put("params", params);
      objections.addAll(policy.compiled().get().judge(values));
    }
    return objections;
  }

  private static ApiException refusal(
      String subject, Objection objection, AdmissionRequest request) {
    String message = subject + " denied request: " + objection.message();
    int code =
        switch (objection.reason()) {
          case "Forbidden" -> 403;
          case "RequestEntityTooLarge" -> 413;
          default -> 422;
        };
    return new ApiException(
            request.forbidden(message).status().withCode(code).withReason(objection.reason()))
        .withCause(StatusCause.EMPTY.withMessage(message));
  }
}
