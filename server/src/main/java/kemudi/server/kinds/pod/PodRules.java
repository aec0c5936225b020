package kemudi.server.kinds.pod;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Client;
import kemudi.model.object.ResourceType;
import kemudi.model.workload.defaults.PodDefaults;
import kemudi.server.kinds.pod.spec.AlphaFields;
import kemudi.server.kinds.pod.spec.PodSpecWarnings;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// The Pod kind.
final class PodRules implements KindRules<Pod> {
  private static final Traits TRAITS =
      Traits.USUAL
          .shortNames("po")
          .inCategories("all")
          .with(Trait.GENERATION, Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  private final List<Subresource<Pod>> subresources;

  PodRules(Client client, List<Subresource<Pod>> connections) {
    subresources =
        Stream.concat(
                Stream.of(
                    PodStatusUpdates.subresource(),
                    PodBinding.subresource(),
                    new PodEviction(client).subresource(),
                    EphemeralContainers.subresource(),
                    PodResize.subresource()),
                connections.stream())
            .toList();
  }

  @Override
  public ResourceType<Pod> type() {
    return Pod.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Pod withDefaults(Pod pod) {
    return pod.editSpec(PodDefaults::of).editStatus(PodDefaults::of);
  }

  @Override
  public Pod prepareCreate(Pod pod, WriteContext context) {
    return NewPods.prepare(
        pod.editSpec(spec -> AlphaFields.dropFrom(spec, context)), context.now());
  }

  @Override
  public Pod prepareUpdate(Pod pod, Pod old, WriteContext context) {
    return pod.editSpec(spec -> AlphaFields.dropFrom(spec, context));
  }

  @Override
  public void validate(Pod pod, FieldErrors errors) {
    PodChecks.validate(pod, errors);
  }

  @Override
  public void validateCreate(Pod pod, FieldErrors errors) {
    NewPods.validate(pod, errors);
  }

  @Override
  public void validateUpdate(Pod pod, Pod old, FieldErrors errors) {
    PodUpdates.validate(pod, old, errors);
  }

  @Override
  public List<String> warnings(Pod pod) {
    return PodSpecWarnings.of(pod.metadata(), pod.spec(), "");
  }

  /// A pod that runs nowhere has nothing to stop, so it goes at once.
  @Override
  public OptionalLong gracePeriod(Pod pod, @Nullable Long requested) {
    if (pod.spec().nodeName().isEmpty() || PodConditions.hasEnded(pod)) {
      return OptionalLong.of(0);
    }
    long seconds = requested != null ? requested : pod.spec().terminationGracePeriodSecondsOr(0);
    return OptionalLong.of(seconds < 0 ? 1 : seconds);
  }

  @Override
  public List<Subresource<Pod>> subresources() {
    return subresources;
  }

  @Override
  public List<Column<Pod>> columns() {
    return PodColumns.all();
  }

  @Override
  public Map<String, Function<Pod, String>> selectableFields() {
    return Map.of(
        "spec.nodeName", pod -> pod.spec().nodeName(),
        "spec.host", pod -> pod.spec().nodeName(),
        "spec.restartPolicy", pod -> pod.spec().restartPolicy(),
        "spec.schedulerName", pod -> pod.spec().schedulerName(),
        "spec.serviceAccountName", pod -> pod.spec().serviceAccountName(),
        "spec.hostNetwork", pod -> String.valueOf(pod.spec().hostNetwork()),
        "status.phase", pod -> pod.status().phase(),
        "status.podIP", pod -> pod.status().podIP(),
        "status.podIPs", _ -> "",
        "status.nominatedNodeName", pod -> pod.status().nominatedNodeName());
  }
}
