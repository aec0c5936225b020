package kemudi.app.doctor.traffic;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.Probe;
import kemudi.model.probe.ResolverProbe;
import kemudi.model.workload.StatusConditions;
import kemudi.node.network.peers.Member;

/// Where a request starts.
sealed interface Caller {
  /// How many nodes stand for all of them.
  int MOST_NODES = 5;

  <A> A ask(Sight sight, Probe<A> probe);

  Suspect suspect();

  String node();

  IpAddress address();

  /// The pod whose own network it calls from. To rules, one on the host's network is its node.
  Optional<Pod> isolatedPod();

  /// How it looks names up. A node stands for its pods.
  ResolverProbe.Resolver resolver(Sight sight);

  record InPod(Pod pod) implements Caller {
    @Override
    public <A> A ask(Sight sight, Probe<A> probe) {
      return sight.ask(pod, probe);
    }

    @Override
    public Suspect suspect() {
      return Suspect.of(pod);
    }

    @Override
    public String node() {
      return pod.spec().nodeName();
    }

    @Override
    public IpAddress address() {
      return IpAddress.parse(pod.status().podIP());
    }

    @Override
    public Optional<Pod> isolatedPod() {
      return pod.spec().hostNetwork() ? Optional.empty() : Optional.of(pod);
    }

    @Override
    public ResolverProbe.Resolver resolver(Sight sight) {
      return ask(sight, new ResolverProbe());
    }
  }

  record OnNode(String node, IpAddress address) implements Caller {
    static Optional<OnNode> of(Node node) {
      return Member.addressOf(node).map(address -> new OnNode(node.name(), address));
    }

    /// The nodes that can be asked.
    static List<OnNode> ready(Sight sight) {
      return sight.list(Node.TYPE, "").stream()
          .filter(node -> StatusConditions.isTrue(node, "Ready"))
          .flatMap(node -> of(node).stream())
          .toList();
    }

    @Override
    public <A> A ask(Sight sight, Probe<A> probe) {
      return sight.ask(node, probe);
    }

    @Override
    public Suspect suspect() {
      return Suspect.of(Node.TYPE, ObjectKey.cluster(node));
    }

    @Override
    public Optional<Pod> isolatedPod() {
      return Optional.empty();
    }

    @Override
    public ResolverProbe.Resolver resolver(Sight sight) {
      ResolverProbe.Resolver host = ask(sight, new ResolverProbe());
      String domain = host.clusterDomain();
      return new ResolverProbe.Resolver(
          List.of(host.clusterServer()),
          Stream.concat(Stream.of("svc." + domain, domain), host.searches().stream()).toList(),
          5,
          host.clusterServer(),
          domain);
    }
  }

  /// The chosen caller, or else some nodes.
  static List<Caller> orNodes(Sight sight, Optional<Caller> chosen) {
    return chosen
        .map(List::of)
        .orElseGet(() -> List.copyOf(OnNode.ready(sight).stream().limit(MOST_NODES).toList()));
  }
}
