package kemudi.node.pods.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodStatus;

/// One of a pod's containers, with the part that it plays.
public record Member(Container spec, Role role) {
  public enum Role {
    /// Runs to its end before the next one starts.
    INIT,
    /// Starts in its turn among the init containers, and ends after all others.
    SIDECAR,
    MAIN,
    /// Added to a running pod for debugging, and never restarted.
    EPHEMERAL
  }

  /// A pod's containers, in the order in which they start.
  public static List<Member> allOf(Pod pod) {
    List<Member> members = new ArrayList<>();
    for (Container each : pod.spec().initContainers()) {
      members.add(
          new Member(each, each.restartPolicyOr("").equals("Always") ? Role.SIDECAR : Role.INIT));
    }
    pod.spec().containers().forEach(each -> members.add(new Member(each, Role.MAIN)));
    pod.spec()
        .ephemeralContainers()
        .forEach(each -> members.add(new Member(new Container(each.json()), Role.EPHEMERAL)));
    return members;
  }

  public static Optional<Member> named(Pod pod, String name) {
    return allOf(pod).stream().filter(member -> member.name().equals(name)).findFirst();
  }

  public String name() {
    return spec.name();
  }

  /// Whether it is listed under `initContainers`.
  public boolean initializes() {
    return role == Role.INIT || role == Role.SIDECAR;
  }

  /// Whether the pod's readiness depends on its readiness.
  public boolean serves() {
    return role == Role.MAIN || role == Role.SIDECAR;
  }

  /// How an Event points at this container.
  public ObjectReference reference(Pod pod) {
    String list =
        initializes() ? "initContainers" : role == Role.MAIN ? "containers" : "ephemeralContainers";
    return pod.reference().withFieldPath("spec." + list + "{" + name() + "}");
  }

  /// What the API last heard of it.
  public Optional<ContainerStatus> reported(PodStatus status) {
    List<ContainerStatus> list =
        initializes()
            ? status.initContainerStatuses()
            : role == Role.MAIN ? status.containerStatuses() : status.ephemeralContainerStatuses();
    return list.stream().filter(each -> each.name().equals(name())).findFirst();
  }
}
