package kemudi.node.network.ports;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.PodSpec;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;
import kemudi.node.network.kernel.Links;
import kemudi.node.network.nat.Backend;
import kemudi.node.network.nat.Frontend;
import kemudi.node.network.nat.NatRules;
import kemudi.node.network.nat.Protocol;
import kemudi.node.network.nat.Served;
import kemudi.node.network.nat.StaleFlows;
import kemudi.node.network.nat.Translation;
import kemudi.node.network.nft.Ledger;
import kemudi.node.network.nft.Pending;
import kemudi.node.network.nft.RuleSource;
import kemudi.node.network.pods.LocalPods;
import kemudi.node.network.pods.PodLink;
import kemudi.node.network.ports.PortClaims.Claim;

/// Sends each `hostPort` to its pod, whatever CNI plugin made the pod's link.
public final class HostPorts implements RuleSource {
  private final NodeContext context;
  private final LocalPods pods;
  private final PortClaims claims;
  private final StaleFlows flows;
  private final Pending<ObjectKey> pending;
  private final Refusals refusals;
  private final Served served = new Served();

  public HostPorts(
      NodeContext context, LocalPods pods, PortClaims claims, StaleFlows flows, Runnable wake) {
    this.context = context;
    this.pods = pods;
    this.claims = claims;
    this.flows = flows;
    this.pending = new Pending<>(wake);
    this.refusals = new Refusals(context, pending::add);
    pods.onChange(pending::add);
  }

  /// The translations that a pod asks for. They keep the client's address: replies pass this node
  /// anyway.
  static List<Translation> of(PodLink link) {
    PodSpec spec = link.pod().spec();
    return Stream.concat(
            spec.containers().stream(),
            spec.initContainers().stream()
                .filter(container -> container.restartPolicyOr("").equals("Always")))
        .flatMap(container -> container.ports().stream())
        .filter(port -> port.hostPort() > 0)
        .flatMap(
            port ->
                IpAddress.tryParseV4(port.hostIP().isEmpty() ? "0.0.0.0" : port.hostIP()).stream()
                    .map(
                        address ->
                            Translation.of(
                                new Frontend(
                                    address, Protocol.named(port.protocol()), port.hostPort()),
                                List.of(new Backend(link.address(), port.containerPort(), true)),
                                Translation.Masquerade.NONE)))
        .toList();
  }

  @Override
  public void update(Ledger ledger) {
    for (ObjectKey key : pending.take()) {
      String owner = "pod " + key;
      Optional<PodLink> link = pods.find(key);
      List<Translation> wanted = link.map(HostPorts::of).orElse(List.of());
      Map<Frontend, String> refused = new LinkedHashMap<>();
      List<Claim> wishes = new ArrayList<>();
      for (Translation one : wanted) {
        // Otherwise a pod could take over calls to any address, a Service's or another machine's.
        if (one.frontend().isEverywhere() || Links.isLocal(one.frontend().address())) {
          wishes.add(new Claim(one.frontend(), one.backends().getFirst()));
        } else {
          refused.put(one.frontend(), "another machine");
        }
      }
      refused.putAll(claims.claim(owner, wishes));
      List<Translation> granted =
          wanted.stream()
              .filter(
                  one ->
                      !refused.containsKey(one.frontend())
                          && !one.frontend().address().isLoopback())
              .toList();
      ledger.put(owner, new NatRules(context.network()).of(owner, granted));
      served.replace(key, granted);
      link.ifPresentOrElse(
          found -> refusals.report(found.pod(), refused), () -> refusals.forget(key));
    }
  }

  @Override
  public void committed(boolean rewritten) {
    served.settle(rewritten, flows);
  }
}
