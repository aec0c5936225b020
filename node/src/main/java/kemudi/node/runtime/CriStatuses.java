package kemudi.node.runtime;

import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.object.ObjectKey;

/// Puts what the runtime says of a sandbox or container in the terms that pods are planned in.
final class CriStatuses {
  private CriStatuses() {}

  static Sandbox sandbox(Cri.SandboxStatus status) {
    Cri.SandboxMetadata metadata = status.getMetadata();
    return new Sandbox(
        status.getId(),
        new ObjectKey(metadata.getNamespace(), metadata.getName()),
        metadata.getAttempt(),
        status.getState() == Cri.SandboxState.SANDBOX_READY,
        Stream.concat(
                Stream.of(status.getNetwork().getIp()),
                status.getNetwork().getAdditionalList().stream()
                    .map(Cri.SandboxStatus.Network.Address::getIp))
            .filter(address -> !address.isEmpty())
            .toList());
  }

  static Instance instance(Cri.ContainerStatus status, String sandboxId) {
    Instance.State state =
        switch (status.getState()) {
          case CONTAINER_CREATED -> Instance.State.CREATED;
          case CONTAINER_RUNNING -> Instance.State.RUNNING;
          case CONTAINER_EXITED -> Instance.State.EXITED;
          case CONTAINER_UNKNOWN, UNRECOGNIZED -> Instance.State.UNKNOWN;
        };
    var exit =
        new Instance.Exit(
            status.getExitCode(),
            Instant.EPOCH.plusNanos(status.getFinishedAt()),
            status.getReason(),
            status.getMessage());
    return new Instance(
        status.getId(),
        sandboxId,
        status.getMetadata().getName(),
        status.getMetadata().getAttempt(),
        state,
        status.getStartedAt() > 0
            ? Optional.of(Instant.EPOCH.plusNanos(status.getStartedAt()))
            : Optional.empty(),
        state == Instance.State.EXITED ? Optional.of(exit) : Optional.empty(),
        status.getImage().getImage(),
        status.getImageRef(),
        status.getAnnotationsMap());
  }
}
