package kemudi.server.kinds.pod;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.HostIP;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodIP;
import kemudi.model.api.core.PodStatus;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.spec.Containers;
import kemudi.server.rules.Subresource;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;

/// The `status` subresource of a Pod.
final class PodStatusUpdates {
  private PodStatusUpdates() {}

  static Subresource<Pod> subresource() {
    return Subresource.status(PodStatusUpdates::validate)
        .merging((sent, old, _) -> merge(sent, old));
  }

  /// Keeps what a writer that knows fewer fields would clear, and what a node has no say in.
  private static Pod merge(Pod sent, Pod old) {
    PodStatus status = sent.status();
    return sent.editMetadata(
            metadata -> metadata.withOwnerReferences(old.metadata().ownerReferences()))
        .withStatus(
            status
                .withQosClass(
                    status.qosClass().isEmpty() ? old.status().qosClass() : status.qosClass())
                .withObservedGeneration(
                    status.observedGeneration() == 0
                        ? old.status().observedGeneration()
                        : status.observedGeneration())
                .withExtendedResourceClaimStatus(null));
  }

  private static void validate(Pod pod, Pod old, FieldErrors errors) {
    PodUpdates.annotations(pod, old, errors);
    PodStatus status = pod.status();
    FieldErrors at = errors.at("status");
    at.at("conditions")
        .each(
            status.conditions(),
            (condition, place) -> {
              place.at("type").requireName(condition.type(), NameRule.QUALIFIED_NAME);
              place.at("observedGeneration").requireNonNegative(condition.observedGeneration());
            });
    if (!status.nominatedNodeName().isEmpty()) {
      at.at("nominatedNodeName").requireName(status.nominatedNodeName(), NameRule.DNS_SUBDOMAIN);
    }
    at.at("observedGeneration").requireNonNegative(status.observedGeneration());
    at.at("qosClass").requireUnchanged(status.qosClass(), old.status().qosClass());
    String policy = old.spec().restartPolicy();
    Set<String> sidecars =
        old.spec().initContainers().stream()
            .filter(Containers::isSidecar)
            .map(Container::name)
            .collect(Collectors.toSet());
    staysEnded(
        status.containerStatuses(),
        old.status().containerStatuses(),
        _ -> policy,
        at.at("containerStatuses"));
    staysEnded(
        status.initContainerStatuses(),
        old.status().initContainerStatuses(),
        name -> sidecars.contains(name) ? "Always" : policy,
        at.at("initContainerStatuses"));
    staysEnded(
        status.ephemeralContainerStatuses(),
        old.status().ephemeralContainerStatuses(),
        _ -> "Never",
        at.at("ephemeralContainerStatuses"));
    addresses(status.podIPs().stream().map(PodIP::ip).toList(), at.at("podIPs"));
    List<String> hosts = status.hostIPs().stream().map(HostIP::ip).toList();
    addresses(hosts, at.at("hostIPs"));
    if (!hosts.isEmpty()) {
      at.at("hostIPs")
          .index(0)
          .at("ip")
          .require(
              hosts.getFirst().equals(status.hostIP()),
              hosts.getFirst(),
              "must be equal to `hostIP`");
    }
  }

  /// A container that has ended, and that its policy does not restart, cannot come back.
  private static void staysEnded(
      List<ContainerStatus> containers,
      List<ContainerStatus> old,
      UnaryOperator<String> policyOf,
      FieldErrors errors) {
    errors.each(
        old,
        (before, at) -> {
          ContainerStateTerminated end = before.state().terminated();
          String policy = policyOf.apply(before.name());
          if (end != null
              && !policy.equals("Always")
              && (policy.equals("Never") || end.exitCode() == 0)
              && containers.stream()
                  .anyMatch(
                      each ->
                          each.name().equals(before.name()) && each.state().terminated() == null)) {
            at.at("state").forbidden("may not be transitioned to non-terminated state");
          }
        });
  }

  private static void addresses(List<String> addresses, FieldErrors errors) {
    errors.each(addresses, AddressChecks::address);
    errors.require(
        AddressChecks.isOnePerFamily(
            addresses.stream().flatMap(each -> AddressChecks.parse(each).stream()).toList()),
        addresses,
        "may specify no more than one IP for each IP family");
  }
}
