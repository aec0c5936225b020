package kemudi.server.admission.limits;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.LimitRange;
import kemudi.model.api.core.LimitRangeItem;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.json.JsonObject;
import kemudi.model.value.Quantity;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import kemudi.server.admission.Configuration;
import org.jspecify.annotations.Nullable;

/// Holds new and resized pods, and claims, to the LimitRanges of their namespace.
public final class LimitRanger implements Admission {
  private static final String ANNOTATION = "kubernetes.io/limit-ranger";

  private final Supplier<Map<String, List<LimitRange>>> byNamespace;

  public LimitRanger(Configuration configuration) {
    this.byNamespace =
        configuration.digest(
            LimitRange.TYPE,
            all -> all.stream().collect(Collectors.groupingBy(LimitRange::namespace)));
  }

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    if (!sizesPod(request)) {
      return object;
    }
    Pod pod = Pod.TYPE.view(object);
    for (LimitRange range : rangesFor(request)) {
      pod = defaulted(pod, range);
    }
    return pod.json();
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    boolean claim =
        request.type().equals(PersistentVolumeClaim.TYPE) && request.subresource().isEmpty();
    if (object == null || !(claim || sizesPod(request))) {
      return;
    }
    for (LimitRange range : rangesFor(request)) {
      List<String> breaches =
          claim
              ? Bounds.breaches(PersistentVolumeClaim.TYPE.view(object), range)
              : Bounds.breaches(Pod.TYPE.view(object), range);
      if (!breaches.isEmpty()) {
        throw request.forbidden(breaches.size() == 1 ? breaches.getFirst() : breaches.toString());
      }
    }
  }

  private static boolean sizesPod(AdmissionRequest request) {
    return request.is(Operation.CREATE, Pod.TYPE)
        || (request.subresource().equals("resize") && request.type().equals(Pod.TYPE));
  }

  /// None hold for an object that is going, or a later range could keep its finalizers on for ever.
  private List<LimitRange> rangesFor(AdmissionRequest request) {
    JsonObject old = request.old();
    return old != null && old.at("metadata", "deletionTimestamp") != null
        ? List.of()
        : byNamespace.get().getOrDefault(request.key().namespace(), List.of());
  }

  private static Pod defaulted(Pod pod, LimitRange range) {
    List<String> notes = new ArrayList<>();
    Pod result = pod;
    for (LimitRangeItem item : range.spec().limits()) {
      if (item.type().equals("Container")) {
        result =
            result.editSpec(
                spec ->
                    spec.editEachOfContainers(each -> defaulted(each, item, "container", notes))
                        .editEachOfInitContainers(
                            each -> defaulted(each, item, "init container", notes)));
      }
    }
    return notes.isEmpty()
        ? pod
        : result.editMetadata(
            metadata ->
                metadata.putInAnnotations(
                    ANNOTATION, "LimitRanger plugin set: " + String.join("; ", notes)));
  }

  private static Container defaulted(
      Container container, LimitRangeItem item, String role, List<String> notes) {
    String whose = " for " + role + " " + container.name();
    return container.editResources(
        resources ->
            resources
                .withRequests(
                    filled(resources.requests(), item.defaultRequest(), " request" + whose, notes))
                .withLimits(
                    filled(resources.limits(), item.defaultValue(), " limit" + whose, notes)));
  }

  private static Map<String, Quantity> filled(
      Map<String, Quantity> given,
      Map<String, Quantity> defaults,
      String what,
      List<String> notes) {
    Map<String, Quantity> all = new TreeMap<>(defaults);
    all.keySet().removeAll(given.keySet());
    if (!all.isEmpty()) {
      notes.add(String.join(", ", all.keySet()) + what);
    }
    all.putAll(given);
    return all;
  }
}
