package kemudi.server.kinds.policy;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import kemudi.model.api.core.LimitRange;
import kemudi.model.api.core.LimitRangeItem;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import kemudi.model.workload.defaults.VolumeDefaults;
import kemudi.server.kinds.pod.spec.ResourceNames;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// The LimitRange kind.
final class LimitRangeRules implements KindRules<LimitRange> {
  private static final String POD = "Pod";
  private static final String CONTAINER = "Container";
  private static final String CLAIM = "PersistentVolumeClaim";

  @Override
  public ResourceType<LimitRange> type() {
    return LimitRange.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL
        .shortNames("limits")
        .with(Trait.CREATED_BY_UPDATE, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public LimitRange withDefaults(LimitRange range) {
    return range.editSpec(
        spec -> spec.editEachOfLimits(item -> withImpliedDefaults(rounded(item))));
  }

  private static LimitRangeItem rounded(LimitRangeItem item) {
    return item.withMax(VolumeDefaults.rounded(item.max()))
        .withMin(VolumeDefaults.rounded(item.min()))
        .withDefault(VolumeDefaults.rounded(item.defaultValue()))
        .withDefaultRequest(VolumeDefaults.rounded(item.defaultRequest()))
        .withMaxLimitRequestRatio(VolumeDefaults.rounded(item.maxLimitRequestRatio()));
  }

  /// A container's default limit falls back on the maximum; its default request on that limit, and
  /// then on the minimum.
  private static LimitRangeItem withImpliedDefaults(LimitRangeItem item) {
    if (!item.type().equals(CONTAINER)) {
      return item;
    }
    Map<String, Quantity> limits = new TreeMap<>(item.max());
    limits.putAll(item.defaultValue());
    Map<String, Quantity> requests = new TreeMap<>(item.min());
    requests.putAll(limits);
    requests.putAll(item.defaultRequest());
    return item.withDefault(limits).withDefaultRequest(requests);
  }

  @Override
  public void validate(LimitRange range, FieldErrors errors) {
    Set<String> types = new HashSet<>();
    errors
        .at("spec", "limits")
        .each(
            range.spec().limits(),
            (item, at) -> {
              String type = item.type();
              if (at.at("type").requireName(type, NameRule.QUALIFIED_NAME)) {
                at.at("type")
                    .require(
                        type.contains("/") || List.of(POD, CONTAINER, CLAIM).contains(type),
                        type,
                        "must be a standard limit type or fully qualified");
              }
              if (!types.add(type)) {
                at.at("type").duplicate(type);
              }
              if (type.equals(CLAIM)
                  && !item.min().containsKey("storage")
                  && !item.max().containsKey("storage")) {
                at.at("limits")
                    .required(
                        "either minimum or maximum storage value is required, but neither was provided");
              }
              LimitRangeItem allowed = type.equals(POD) ? withoutDefaults(item, at) : item;
              resourceNames(allowed, at).forEach(name -> bounds(allowed, name, at));
            });
  }

  private static LimitRangeItem withoutDefaults(LimitRangeItem item, FieldErrors errors) {
    for (String field : List.of("default", "defaultRequest")) {
      if (item.json().has(field)) {
        errors.at(field).forbidden("may not be specified when `type` is 'Pod'");
      }
    }
    return item.withDefault(Map.of()).withDefaultRequest(Map.of());
  }

  /// Checks the name of every resource that an item speaks of, and returns them.
  private static Set<String> resourceNames(LimitRangeItem item, FieldErrors errors) {
    Set<String> names = new TreeSet<>();
    for (String field :
        List.of("max", "min", "default", "defaultRequest", "maxLimitRequestRatio")) {
      for (String name : item.json().object(field).keys()) {
        names.add(name);
        if (item.type().equals(POD) || item.type().equals(CONTAINER)) {
          ResourceNames.checkForContainer(name, errors.at(field).key(name));
        } else {
          ResourceNames.check(name, errors.at(field).key(name));
        }
      }
    }
    return names;
  }

  private static void bounds(LimitRangeItem item, String name, FieldErrors errors) {
    Quantity min = item.min().get(name);
    Quantity max = item.max().get(name);
    Quantity limit = item.defaultValue().get(name);
    Quantity request = item.defaultRequest().get(name);
    FieldErrors atRequest = errors.at("defaultRequest").key(name);
    FieldErrors atLimit = errors.at("default").key(name);
    ordered("min", min, "max", max, min, errors.at("min").key(name));
    ordered("min", min, "default request", request, request, atRequest);
    ordered("default request", request, "max", max, request, atRequest);
    ordered("default request", request, "default limit", limit, request, atRequest);
    ordered("min", min, "default", limit, min, atLimit);
    ordered("default", limit, "max", max, max, atLimit);
    Quantity ratio = item.maxLimitRequestRatio().get(name);
    if (ratio != null) {
      FieldErrors at = errors.at("maxLimitRequestRatio").key(name);
      at.require(ratio.compareTo(Quantity.of(1)) >= 0, ratio, "ratio " + ratio + " is less than 1");
      if (min != null && max != null) {
        double widest = max.amount().doubleValue() / min.amount().doubleValue();
        if (ratio.amount().doubleValue() > widest) {
          at.invalid(
              ratio,
              String.format(Locale.ROOT, "ratio %s is greater than max/min = %f", ratio, widest));
        }
      }
    }
    if (limit != null && request != null && !ResourceNames.mayOvercommit(name)) {
      atRequest.require(
          limit.compareTo(request) == 0,
          request,
          "default value %s must equal to defaultRequest value %s in %s"
              .formatted(limit, request, name));
    }
  }

  private static void ordered(
      String lowName,
      @Nullable Quantity low,
      String highName,
      @Nullable Quantity high,
      @Nullable Quantity blamed,
      FieldErrors errors) {
    if (low != null && high != null && low.compareTo(high) > 0) {
      errors.invalid(
          blamed,
          "%s value %s is greater than %s value %s".formatted(lowName, low, highName, high));
    }
  }
}
