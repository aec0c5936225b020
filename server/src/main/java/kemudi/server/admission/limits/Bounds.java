package kemudi.server.admission.limits;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.LimitRange;
import kemudi.model.api.core.LimitRangeItem;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.value.Quantity;
import kemudi.model.workload.PodRequests;

/// Says, in upstream's words, where an object is outside a LimitRange.
final class Bounds {
  private final Set<String> breaches = new LinkedHashSet<>();

  private Bounds() {}

  static List<String> breaches(Pod pod, LimitRange range) {
    Bounds bounds = new Bounds();
    for (LimitRangeItem item : range.spec().limits()) {
      if (item.type().equals("Container")) {
        Stream.concat(pod.spec().containers().stream(), pod.spec().initContainers().stream())
            .map(Container::resources)
            .forEach(resources -> bounds.check(item, resources.requests(), resources.limits()));
      } else if (item.type().equals("Pod")) {
        Pod asked = Pod.EMPTY.withSpec(pod.spec().withOverhead(Map.of()));
        bounds.check(item, PodRequests.of(asked), PodRequests.limitsOf(asked));
      }
    }
    return List.copyOf(bounds.breaches);
  }

  /// A claim's limits are not the user's to give, so both bounds hold its request.
  static List<String> breaches(PersistentVolumeClaim claim, LimitRange range) {
    Bounds bounds = new Bounds();
    Map<String, Quantity> requests = claim.spec().resources().requests();
    for (LimitRangeItem item : range.spec().limits()) {
      if (item.type().equals("PersistentVolumeClaim")) {
        item.min()
            .forEach(
                (name, least) ->
                    bounds.add(
                        new Bound("minimum", name, item.type(), least)
                            .required("request", requests)));
        item.max()
            .forEach(
                (name, most) ->
                    bounds.add(
                        new Bound("maximum", name, item.type(), most)
                            .required("request", requests)));
      }
    }
    return List.copyOf(bounds.breaches);
  }

  private void check(
      LimitRangeItem item, Map<String, Quantity> requests, Map<String, Quantity> limits) {
    item.min()
        .forEach(
            (name, least) -> {
              Bound bound = new Bound("minimum", name, item.type(), least);
              add(bound.required("request", requests).or(() -> bound.ifGiven("limit", limits)));
            });
    item.max()
        .forEach(
            (name, most) -> {
              Bound bound = new Bound("maximum", name, item.type(), most);
              add(bound.required("limit", limits).or(() -> bound.ifGiven("request", requests)));
            });
    item.maxLimitRequestRatio()
        .forEach(
            (name, most) ->
                add(
                    ratio(
                            requests.getOrDefault(name, Quantity.ZERO),
                            limits.getOrDefault(name, Quantity.ZERO),
                            most)
                        .map(
                            why ->
                                "%s max limit to request ratio per %s is %s, but %s"
                                    .formatted(name, item.type(), most, why))));
  }

  private static Optional<String> ratio(Quantity request, Quantity limit, Quantity most) {
    if (request.signum() == 0) {
      return Optional.of("no request is specified or request is 0");
    }
    if (limit.signum() == 0) {
      return Optional.of("no limit is specified or limit is 0");
    }
    BigDecimal ratio = limit.amount().divide(request.amount(), MathContext.DECIMAL128);
    return ratio.compareTo(most.amount()) > 0
        ? Optional.of(String.format(Locale.ROOT, "provided ratio is %f", ratio))
        : Optional.empty();
  }

  private void add(Optional<String> breach) {
    breach.ifPresent(breaches::add);
  }

  private record Bound(String side, String resource, String subject, Quantity amount) {
    Optional<String> required(String what, Map<String, Quantity> given) {
      return given.containsKey(resource)
          ? ifGiven(what, given)
          : Optional.of(rule() + ".  No " + what + " is specified");
    }

    Optional<String> ifGiven(String what, Map<String, Quantity> given) {
      return Optional.ofNullable(given.get(resource))
          .filter(
              value ->
                  side.equals("minimum")
                      ? value.compareTo(amount) < 0
                      : value.compareTo(amount) > 0)
          .map(value -> rule() + ", but " + what + " is " + value);
    }

    private String rule() {
      return side + " " + resource + " usage per " + subject + " is " + amount;
    }
  }
}
