package kemudi.server.kinds.pod.spec;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodResourceClaim;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.ResourceClaim;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import kemudi.model.workload.defaults.ResourceTotals;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks the resources that a pod and its containers ask for.
final class ResourceChecks {
  private ResourceChecks() {}

  /// Reports at the place of the container.
  static void container(Container container, PodSpec spec, FieldErrors errors) {
    amounts(container.resources(), ResourceNames::checkForContainer, errors.at("resources"));
    claims(container.resources().claims(), spec, errors.at("resources", "claims"));
    FieldErrors policies = errors.at("resizePolicy");
    Set<String> seen = new HashSet<>();
    policies.each(
        container.resizePolicy(),
        (policy, at) -> {
          if (!seen.add(policy.resourceName())) {
            at.duplicate(policy.resourceName());
          }
          if (policies.requireSet(policy.resourceName())) {
            policies.requireOneOf(policy.resourceName(), "cpu", "memory");
          }
          if (policies.requireSet(policy.restartPolicy())) {
            policies.requireOneOf(policy.restartPolicy(), "NotRequired", "RestartContainer");
          }
          policies.require(
              !spec.restartPolicy().equals("Never") || policy.restartPolicy().equals("NotRequired"),
              policy.restartPolicy(),
              "must be 'NotRequired' when `restartPolicy` is 'Never'");
        });
  }

  /// Checks `resourceClaims`, `resources` and `overhead`, given the place of the spec.
  static void pod(PodSpec spec, FieldErrors errors) {
    Set<String> names = new HashSet<>();
    errors
        .at("resourceClaims")
        .each(spec.resourceClaims(), (claim, at) -> podClaim(claim, names, at));
    amounts(
        ResourceRequirements.EMPTY.withLimits(spec.overhead()),
        ResourceNames::checkForContainer,
        errors.at("overhead"));
    ResourceRequirements own = spec.resources();
    if (own == null) {
      return;
    }
    FieldErrors at = errors.at("resources");
    if (spec.osOrEmpty().name().equals("windows")) {
      at.forbidden("may not be set for a windows pod");
      return;
    }
    if (!own.claims().isEmpty()) {
      at.at("claims").forbidden("claims may not be set for Resources at pod-level");
    }
    amounts(own, ResourceNames::checkForPod, at);
    ResourceTotals.requests(spec)
        .forEach(
            (name, total) ->
                covers(own.requests().get(name), total, "requests", at.at("requests").key(name)));
    ResourceTotals.limits(spec)
        .forEach(
            (name, total) -> {
              if (ResourceNames.isHugePages(name)) {
                covers(own.limits().get(name), total, "limits", at.at("limits").key(name));
              }
            });
    at.at("containers")
        .each(
            spec.containers(),
            (container, place) ->
                container
                    .resources()
                    .limits()
                    .forEach(
                        (name, limit) -> {
                          Quantity most = own.limits().getOrDefault(name, limit);
                          place
                              .key(name)
                              .at("limits")
                              .require(
                                  limit.compareTo(most) <= 0,
                                  limit,
                                  "must be less than or equal to pod limits of " + most);
                        }));
  }

  private static void covers(
      @Nullable Quantity amount, Quantity total, String side, FieldErrors errors) {
    errors.require(
        amount == null || amount.compareTo(total) >= 0,
        amount,
        "must be greater than or equal to aggregate container " + side + " of " + total);
  }

  private static void amounts(
      ResourceRequirements resources,
      BiConsumer<String, FieldErrors> checkName,
      FieldErrors errors) {
    Map<String, Quantity> limits = resources.limits();
    side(limits, checkName, errors.at("limits"));
    side(resources.requests(), checkName, errors.at("requests"));
    resources
        .requests()
        .forEach(
            (name, request) -> {
              Quantity limit = limits.get(name);
              if (ResourceNames.mayOvercommit(name)) {
                errors
                    .at("requests")
                    .require(
                        limit == null || request.compareTo(limit) <= 0,
                        request,
                        "must be less than or equal to " + name + " limit of " + limit);
              } else if (limit == null) {
                errors.at("limits").required("Limit must be set for non overcommitable resources");
              } else {
                errors
                    .at("requests")
                    .require(
                        request.compareTo(limit) == 0,
                        request,
                        "must be equal to " + name + " limit of " + limit);
              }
            });
    List<String> names =
        Stream.concat(limits.keySet().stream(), resources.requests().keySet().stream()).toList();
    if (names.stream().anyMatch(ResourceNames::isHugePages)
        && !names.contains("cpu")
        && !names.contains("memory")) {
      errors.forbidden("HugePages require cpu or memory");
    }
  }

  private static void side(
      Map<String, Quantity> amounts,
      BiConsumer<String, FieldErrors> checkName,
      FieldErrors errors) {
    amounts.forEach(
        (name, amount) -> {
          checkName.accept(name, errors.key(name));
          ResourceNames.checkAmount(name, amount, errors.key(name));
          if (ResourceNames.isHugePages(name)) {
            errors
                .key(name)
                .require(
                    ResourceNames.isWholePages(name, amount),
                    amount,
                    amount + " is not positive integer multiple of " + name);
          }
        });
  }

  private static void claims(List<ResourceClaim> claims, PodSpec spec, FieldErrors errors) {
    Set<String> declared =
        spec.resourceClaims().stream()
            .map(PodResourceClaim::name)
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toCollection(TreeSet::new));
    Map<String, Set<String>> requests = new HashMap<>();
    errors.each(
        claims,
        (claim, at) -> {
          if (!at.requireSet(claim.name())) {
            return;
          }
          Set<String> earlier = requests.computeIfAbsent(claim.name(), _ -> new HashSet<>());
          // No request means the whole claim, which overlaps any part of it.
          if (earlier.contains("") || (claim.request().isEmpty() && !earlier.isEmpty())) {
            at.duplicate(claim.name());
          } else if (!earlier.add(claim.request())) {
            at.duplicate(claim.name() + "/" + claim.request());
          } else if (!claim.request().isEmpty()) {
            at.at("request").requireName(claim.request(), NameRule.DNS_LABEL);
          }
          if (!declared.contains(claim.name())) {
            at.report(
                "FieldValueNotFound",
                "Not found: " + FieldErrors.shown(claim.name()),
                "must be one of the names in pod.spec.resourceClaims"
                    + (declared.isEmpty()
                        ? " which is empty"
                        : ": " + String.join(", ", declared)));
          }
        });
  }

  private static void podClaim(PodResourceClaim claim, Set<String> names, FieldErrors errors) {
    if (errors.at("name").requireSet(claim.name())
        && errors.at("name").requireName(claim.name(), NameRule.DNS_LABEL)
        && !names.add(claim.name())) {
      errors.at("name").duplicate(claim.name());
    }
    List<String> sources = claim.json().without("name").keys();
    errors.require(
        sources.size() < 2,
        claim,
        "at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified");
    errors.require(
        !sources.isEmpty(),
        claim,
        "must specify one of: `resourceClaimName`, `resourceClaimTemplateName`");
    sources.forEach(
        field -> errors.at(field).requireName(claim.json().string(field), NameRule.DNS_SUBDOMAIN));
  }
}
