package kemudi.node.pods.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.json.JsonReader;
import kemudi.node.runtime.Instance;

/// Where a resize of a pod stands. The spec in a [Situation] holds what the node has granted, which
/// may be less than what is asked for and more than what a container has been given so far.
///
/// @param changed by container id, what a run has been given since it was created
/// @param pending why what is asked for is not granted: `Deferred` or `Infeasible`
/// @param trouble why what is granted could not be given
public record Sizes(
    Map<String, ResourceRequirements> changed,
    Optional<Waiting> pending,
    Optional<String> trouble) {
  public static final Sizes UNCHANGED = new Sizes(Map.of(), Optional.empty(), Optional.empty());

  /// What a run has now.
  public Optional<ResourceRequirements> of(Instance run) {
    return Optional.ofNullable(changed.get(run.id()))
        .or(
            () ->
                Optional.of(run.note(Notes.RESOURCES))
                    .filter(note -> !note.isEmpty())
                    .map(note -> new ResourceRequirements(JsonReader.readObject(note))));
  }

  /// Whether a run has other resources than its container is granted.
  public boolean lags(Member member, Instance run) {
    return member.serves() && !differences(member, run).isEmpty();
  }

  /// Whether only a new run can have what is granted.
  boolean needsRestart(Member member, Instance run) {
    return member.spec().resizePolicy().stream()
        .anyMatch(
            policy ->
                policy.restartPolicy().equals("RestartContainer")
                    && differences(member, run).contains(policy.resourceName()));
  }

  private List<String> differences(Member member, Instance run) {
    ResourceRequirements granted = member.spec().resources();
    return differences(of(run).orElse(granted), granted);
  }

  /// Which of the resources that can be resized differ.
  public static List<String> differences(ResourceRequirements one, ResourceRequirements other) {
    return Stream.of("cpu", "memory")
        .filter(
            name ->
                Demands.amount(one.requests(), name)
                            .compareTo(Demands.amount(other.requests(), name))
                        != 0
                    || Demands.amount(one.limits(), name)
                            .compareTo(Demands.amount(other.limits(), name))
                        != 0)
        .toList();
  }

  /// A pod with other resources for its containers.
  public static Pod resized(Pod pod, Function<Container, ResourceRequirements> resources) {
    UnaryOperator<Container> edit =
        container -> {
          ResourceRequirements other = resources.apply(container);
          return other.equals(container.resources()) ? container : container.withResources(other);
        };
    return pod.editSpec(spec -> spec.editEachOfContainers(edit).editEachOfInitContainers(edit));
  }
}
