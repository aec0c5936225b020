package kemudi.node.simulated;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import kemudi.model.api.core.NodeSystemInfo;
import kemudi.model.api.core.Pod;
import kemudi.model.net.IpAddress;
import kemudi.model.object.Kubernetes;
import kemudi.model.value.Quantity;
import kemudi.node.agent.Hardware;
import kemudi.node.pods.Surroundings;
import kemudi.node.pods.pressure.Gauges;
import kemudi.node.pods.pressure.Signal;
import kemudi.node.runtime.Mounts;
import kemudi.node.runtime.Platform;
import kemudi.node.runtime.PodGroups;

/// A machine on which nothing is used, limited, mounted or refused.
record EmptyMachine(Map<String, Quantity> capacity)
    implements Hardware, Surroundings.Gates, PodGroups, Gauges, Mounts {
  @Override
  public NodeSystemInfo info() {
    return NodeSystemInfo.EMPTY
        .withArchitecture(Platform.architecture())
        .withOperatingSystem("linux")
        .withOsImage("Simulated")
        .withKubeletVersion(Kubernetes.VERSION)
        .withKubeProxyVersion("")
        .withKernelVersion("")
        .withBootID("")
        .withMachineID("")
        .withSystemUUID("");
  }

  @Override
  public Optional<String> imageRefusal(String namespace, String image) {
    return Optional.empty();
  }

  @Override
  public void admit(Pod pod, IpAddress address) {}

  @Override
  public void release(String podUid) {}

  @Override
  public String parent(PodGroups.Group group) {
    return group.podUid();
  }

  @Override
  public void limit(PodGroups.Group group, PodGroups.Limits limits) {}

  @Override
  public void weighBurstable(long cpuShares) {}

  @Override
  public long workingSet(PodGroups.Group group) {
    return 0;
  }

  @Override
  public long workingSet(PodGroups.Group group, String containerId) {
    return 0;
  }

  @Override
  public long tasks(PodGroups.Group group) {
    return 0;
  }

  @Override
  public void remove(String podUid) {}

  @Override
  public boolean isUnified() {
    return true;
  }

  @Override
  public List<Gauges.Level> levels(Signal signal) {
    return List.of();
  }

  @Override
  public Map<Path, Long> sizes(Signal signal, List<Path> folders) {
    return Map.of();
  }

  @Override
  public void memory(Path folder, OptionalLong sizeLimit) {}

  @Override
  public void nfs(String export, Path folder, List<String> options) {}

  @Override
  public void bind(Path source, Path target) {}

  @Override
  public void unmountBelow(Path path) {}
}
