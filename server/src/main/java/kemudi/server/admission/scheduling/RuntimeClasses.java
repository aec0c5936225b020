package kemudi.server.admission.scheduling;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Toleration;
import kemudi.model.api.node.Overhead;
import kemudi.model.api.node.RuntimeClass;
import kemudi.model.api.node.Scheduling;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import org.jspecify.annotations.Nullable;

/// Gives a new pod the overhead, node selector and tolerations of its RuntimeClass.
public final class RuntimeClasses implements Admission {
  private static final String OTHER_OVERHEAD =
      "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead";

  private final Client client;

  public RuntimeClasses(Client client) {
    this.client = client;
  }

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    if (!request.is(Operation.CREATE, Pod.TYPE)) {
      return object;
    }
    Pod pod = Pod.TYPE.view(object);
    return classOf(pod.spec(), request)
        .map(
            runtime ->
                pod.editSpec(
                        spec ->
                            scheduled(
                                spec.overhead().isEmpty()
                                    ? spec.withOverhead(runtime.overheadOrEmpty().podFixed())
                                    : spec,
                                runtime,
                                request))
                    .json())
        .orElse(object);
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (object == null || !request.is(Operation.CREATE, Pod.TYPE)) {
      return;
    }
    PodSpec spec = Pod.TYPE.view(object).spec();
    Overhead overhead = classOf(spec, request).map(RuntimeClass::overhead).orElse(null);
    if (overhead == null && !spec.overhead().isEmpty()) {
      throw request.forbidden(
          "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead");
    }
    if (overhead != null && !Map.copyOf(overhead.podFixed()).equals(Map.copyOf(spec.overhead()))) {
      throw request.forbidden(OTHER_OVERHEAD);
    }
  }

  private Optional<RuntimeClass> classOf(PodSpec spec, AdmissionRequest request) {
    String name = spec.runtimeClassNameOr("");
    return name.isEmpty()
        ? Optional.empty()
        : Optional.of(
            client
                .find(RuntimeClass.TYPE, ObjectKey.cluster(name))
                .orElseThrow(
                    () ->
                        request.forbidden(
                            "pod rejected: RuntimeClass \"" + name + "\" not found")));
  }

  private static PodSpec scheduled(PodSpec spec, RuntimeClass runtime, AdmissionRequest request) {
    Scheduling scheduling = runtime.scheduling();
    if (scheduling == null) {
      return spec;
    }
    Map<String, String> selector = new TreeMap<>(spec.nodeSelector());
    scheduling
        .nodeSelector()
        .forEach(
            (key, value) -> {
              String own = selector.put(key, value);
              if (own != null && !own.equals(value)) {
                throw request.forbidden(
                    "conflict: runtimeClass.scheduling.nodeSelector[%s] = %s; pod.spec.nodeSelector[%s] = %s"
                        .formatted(key, value, key, own));
              }
            });
    List<Toleration> tolerations = new ArrayList<>();
    for (Toleration next :
        Stream.concat(spec.tolerations().stream(), scheduling.tolerations().stream()).toList()) {
      if (tolerations.stream().noneMatch(kept -> covers(kept, next))) {
        tolerations.removeIf(kept -> covers(next, kept));
        tolerations.add(next);
      }
    }
    return spec.withNodeSelector(selector).withTolerations(tolerations);
  }

  /// Whether one toleration makes another needless.
  private static boolean covers(Toleration wide, Toleration narrow) {
    boolean anyValue = wide.operator().equals("Exists");
    return (wide.key().equals(narrow.key()) || (wide.key().isEmpty() && anyValue))
        && (wide.effect().isEmpty() || wide.effect().equals(narrow.effect()))
        && wide.tolerationSecondsOr(Long.MAX_VALUE) >= narrow.tolerationSecondsOr(Long.MAX_VALUE)
        && (anyValue
            || (!narrow.operator().equals("Exists") && wide.value().equals(narrow.value())));
  }
}
