package kemudi.server.kinds.devices;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kemudi.model.api.resource.DeviceClaim;
import kemudi.model.api.resource.DeviceRequest;
import kemudi.model.api.resource.DeviceSubRequest;
import kemudi.model.api.resource.DeviceToleration;
import kemudi.model.api.resource.ExactDeviceRequest;
import kemudi.model.api.resource.ResourceClaimSpec;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;

/// Defaults and checks the spec of a ResourceClaim, or of a template for one.
final class ClaimSpecs {
  private static final int MOST_ALTERNATIVES = 8;
  private static final String EXACT = "ExactCount";

  private ClaimSpecs() {}

  static ResourceClaimSpec withDefaults(ResourceClaimSpec spec) {
    return editWishes(
        spec,
        wish -> {
          DeviceSubRequest moded =
              (wish.allocationMode().isEmpty() ? wish.withAllocationMode(EXACT) : wish)
                  .editEachOfTolerations(
                      each -> each.operator().isEmpty() ? each.withOperator("Equal") : each);
          return moded.allocationMode().equals(EXACT) && moded.count() == 0
              ? moded.withCount(1)
              : moded;
        });
  }

  static ResourceClaimSpec withoutAlphaFields(ResourceClaimSpec spec) {
    return editWishes(spec, wish -> wish.withCapacity(null))
        .editDevices(
            devices ->
                devices.editEachOfConstraints(
                    constraint -> constraint.withDistinctAttribute(null)));
  }

  /// An exact request has the fields of an alternative, so both are edited as that.
  private static ResourceClaimSpec editWishes(
      ResourceClaimSpec spec, UnaryOperator<DeviceSubRequest> change) {
    return spec.editDevices(
        devices ->
            devices.editEachOfRequests(
                request ->
                    (request.exactly() == null
                            ? request
                            : request.editExactly(
                                exact ->
                                    new ExactDeviceRequest(
                                        change.apply(new DeviceSubRequest(exact.json())).json())))
                        .editEachOfFirstAvailable(change)));
  }

  static void validate(ResourceClaimSpec spec, FieldErrors errors) {
    DeviceClaim devices = spec.devices();
    Set<String> names = requestNames(spec);
    DeviceChecks.named(
        devices.requests(),
        DeviceChecks.MOST,
        DeviceRequest::name,
        errors.at("devices", "requests"),
        ClaimSpecs::request);
    DeviceChecks.list(
        devices.constraints(),
        DeviceChecks.MOST,
        errors.at("devices", "constraints"),
        (constraint, at) -> {
          references(constraint.requests(), names, at.at("requests"));
          String attribute = constraint.matchAttribute();
          if (attribute == null) {
            at.at("matchAttribute").required("");
          } else {
            DeviceChecks.attributeName(attribute, at.at("matchAttribute"));
            at.at("matchAttribute")
                .require(
                    attribute.isEmpty() || attribute.contains("/"),
                    attribute,
                    "must include a domain");
          }
        });
    DeviceChecks.list(
        devices.config(),
        DeviceChecks.MOST,
        errors.at("devices", "config"),
        (config, at) -> {
          references(config.requests(), names, at.at("requests"));
          DeviceChecks.opaque(config.opaque(), at);
        });
  }

  /// The names by which the rest of a claim may refer to its requests: `gpu`, or `gpu/large`.
  static Set<String> requestNames(ResourceClaimSpec spec) {
    Set<String> names = new HashSet<>();
    for (DeviceRequest request : spec.devices().requests()) {
      names.add(request.name());
      request.firstAvailable().forEach(each -> names.add(request.name() + "/" + each.name()));
    }
    return names;
  }

  static void references(List<String> references, Set<String> names, FieldErrors errors) {
    DeviceChecks.list(
        references, DeviceChecks.MOST, errors, (reference, at) -> reference(reference, names, at));
    errors.requireDistinct(references);
  }

  static void reference(String reference, Set<String> names, FieldErrors errors) {
    String[] parts = reference.split("/", -1);
    if (parts.length <= 2) {
      Stream.of(parts).forEach(part -> errors.requireName(part, NameRule.DNS_LABEL));
    }
    errors.require(
        names.contains(reference),
        reference,
        "must be the name of a request in the claim or the name of a request and a subrequest separated by '/'");
  }

  private static void request(DeviceRequest request, FieldErrors errors) {
    errors.at("name").requireName(request.name(), NameRule.DNS_LABEL);
    boolean alternatives = !request.firstAvailable().isEmpty();
    if (request.exactly() == null && !alternatives) {
      errors.required("exactly one of `exactly` or `firstAvailable` is required");
    } else if (request.exactly() != null && alternatives) {
      errors.invalid(
          null,
          "exactly one of `exactly` or `firstAvailable` is required, but multiple fields are set");
    } else if (alternatives) {
      DeviceChecks.named(
          request.firstAvailable(),
          MOST_ALTERNATIVES,
          DeviceSubRequest::name,
          errors.at("firstAvailable"),
          (each, at) -> {
            at.at("name").requireName(each.name(), NameRule.DNS_LABEL);
            wish(each, at);
          });
    } else {
      wish(new DeviceSubRequest(request.exactlyOrEmpty().json()), errors.at("exactly"));
    }
  }

  private static void toleration(DeviceToleration toleration, FieldErrors errors) {
    if (!toleration.key().isEmpty()) {
      errors.at("key").requireName(toleration.key(), NameRule.QUALIFIED_NAME);
    }
    if (toleration.operator().equals("Exists")) {
      errors
          .at("value")
          .require(
              toleration.value().isEmpty(),
              toleration.value(),
              "must be empty for operator `Exists`");
    } else if (errors.at("operator").requireOneOf(toleration.operator(), "Equal", "Exists")) {
      errors.at("value").requireName(toleration.value(), NameRule.LABEL_VALUE);
    }
    if (!toleration.effect().isEmpty()) {
      errors.at("effect").requireOneOf(toleration.effect(), "NoExecute", "NoSchedule");
    }
  }

  private static void wish(DeviceSubRequest wish, FieldErrors errors) {
    errors.at("deviceClassName").requireSetName(wish.deviceClassName(), NameRule.DNS_SUBDOMAIN);
    DeviceChecks.selectors(wish.selectors(), errors.at("selectors"));
    errors.at("tolerations").each(wish.tolerations(), ClaimSpecs::toleration);
    if (wish.allocationMode().equals("All")) {
      errors
          .at("count")
          .require(
              wish.count() == 0,
              wish.count(),
              "must not be specified when allocationMode is 'All'");
    } else if (errors.at("allocationMode").requireOneOf(wish.allocationMode(), "All", EXACT)) {
      errors.at("count").require(wish.count() > 0, wish.count(), "must be greater than zero");
    }
  }
}
