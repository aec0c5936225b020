package kemudi.server.scheduler.decide;

import kemudi.model.api.core.ContainerPort;

/// Lets one pod at a time have a port of a node's address.
final class HostPortFilter implements Filter {
  @Override
  public Check prepare(Tenant pod, Snapshot cluster) {
    return host ->
        Filter.unless(
            pod.hostPorts().stream()
                .noneMatch(
                    wanted -> host.hostPorts().stream().anyMatch(taken -> clash(wanted, taken))),
            "node(s) didn't have free ports for the requested pod ports");
  }

  @Override
  public boolean yieldsToPreemption() {
    return true;
  }

  private static boolean clash(ContainerPort one, ContainerPort other) {
    return one.hostPort() == other.hostPort()
        && one.protocol().equals(other.protocol())
        && (isOnEveryAddress(one)
            || isOnEveryAddress(other)
            || one.hostIP().equals(other.hostIP()));
  }

  private static boolean isOnEveryAddress(ContainerPort port) {
    return port.hostIP().isEmpty() || port.hostIP().equals("0.0.0.0");
  }
}
