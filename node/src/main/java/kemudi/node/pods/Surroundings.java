package kemudi.node.pods;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.api.core.Pod;
import kemudi.model.net.IpAddress;
import kemudi.model.value.Quantity;
import kemudi.node.pods.config.Allowances;
import kemudi.node.pods.logs.LogFiles;
import kemudi.node.pods.pressure.Gauges;
import kemudi.node.pods.probes.Checks;
import kemudi.node.pods.volumes.PodFolders;
import kemudi.node.runtime.ContainerRuntime;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.PodGroups;
import kemudi.node.runtime.RuntimeState;

/// What pods need of the rest of the node. Tests give fakes.
///
/// @param runtimeState whether the runtime answers and has its network
/// @param etc the machine's `/etc`, for its `hosts` and `resolv.conf`
/// @param allocatable what pods may request in all
/// @param sandboxFilter the seccomp profile of sandboxes, if not the runtime's default
/// @param ownsImages whether the runtime is ours alone, so that its unused images may be removed
public record Surroundings(
    ContainerRuntime runtime,
    Supplier<RuntimeState> runtimeState,
    Gates gates,
    Checks checks,
    PodGroups groups,
    PodFolders folders,
    LogFiles logs,
    Path etc,
    Allowances allowances,
    Map<String, Quantity> allocatable,
    Gauges gauges,
    Optional<Path> sandboxFilter,
    boolean ownsImages) {

  /// What other parts have to say before a container starts.
  public interface Gates {
    /// Why a pod of this namespace may not use an image, cached or not.
    Optional<String> imageRefusal(String namespace, String image);

    /// Gives the container of a build's pod what it needs, and returns any other as it is.
    default Cri.ContainerConfig equip(Pod pod, Cri.ContainerConfig container) throws IOException {
      return container;
    }

    /// Returns once the network's rules for a new sandbox are in place.
    void admit(Pod pod, IpAddress address);

    /// Says that a pod has given its address back.
    void release(String podUid);
  }
}
