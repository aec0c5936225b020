package kemudi.server.admission.scheduling;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.scheduling.PriorityClass;
import kemudi.model.json.JsonObject;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import kemudi.server.admission.Configuration;
import org.jspecify.annotations.Nullable;

/// Gives a pod the priority of its class, and keeps to one default class.
public final class PodPriority implements Admission {
  private static final PriorityClass NO_CLASS =
      PriorityClass.EMPTY.withPreemptionPolicy("PreemptLowerPriority");

  private final Supplier<List<PriorityClass>> classes;

  public PodPriority(Configuration configuration) {
    this.classes = configuration.all(PriorityClass.TYPE);
  }

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    if (request.is(Operation.CREATE, Pod.TYPE)) {
      return Pod.TYPE.view(object).editSpec(spec -> ranked(spec, request)).json();
    }
    if (request.is(Operation.UPDATE, Pod.TYPE)) {
      PodSpec old = Pod.TYPE.view(requireNonNull(request.old())).spec();
      return Pod.TYPE
          .view(object)
          .editSpec(
              spec ->
                  spec.withPriority(spec.priority() == null ? old.priority() : spec.priority())
                      .withPreemptionPolicy(
                          spec.preemptionPolicy() == null
                              ? old.preemptionPolicy()
                              : spec.preemptionPolicy()))
          .json();
    }
    return object;
  }

  private PodSpec ranked(PodSpec spec, AdmissionRequest request) {
    String name = spec.priorityClassName();
    PriorityClass chosen =
        name.isEmpty()
            ? globalDefault().orElse(NO_CLASS)
            : classes.get().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(
                    () -> request.forbidden("no PriorityClass with name " + name + " was found"));
    String policy = chosen.preemptionPolicyOr("PreemptLowerPriority");
    requireComputed("integer value of priority", spec.priority(), chosen.value(), request);
    requireComputed("string value of PreemptionPolicy", spec.preemptionPolicy(), policy, request);
    return spec.withPriorityClassName(chosen.name())
        .withPriority(chosen.value())
        .withPreemptionPolicy(policy);
  }

  private static void requireComputed(
      String what, @Nullable Object given, Object computed, AdmissionRequest request) {
    if (given != null && !given.equals(computed)) {
      throw request.forbidden(
          "the %s (%s) must not be provided in pod spec; priority admission controller computed %s from the given PriorityClass name"
              .formatted(what, given, computed));
    }
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (object == null
        || !request.type().equals(PriorityClass.TYPE)
        || !PriorityClass.TYPE.view(object).globalDefault()) {
      return;
    }
    Optional<String> present = globalDefault().map(PriorityClass::name);
    if (present.isPresent()
        && (request.operation() == Operation.CREATE
            || !present.get().equals(request.key().name()))) {
      throw request.forbidden(
          "PriorityClass "
              + present.get()
              + " is already marked as default. Only one default can exist");
    }
  }

  /// Two that were created at the same moment can both be marked. The lower one counts.
  private Optional<PriorityClass> globalDefault() {
    return classes.get().stream()
        .filter(PriorityClass::globalDefault)
        .min(Comparator.comparingInt(PriorityClass::value));
  }
}
