package kemudi.app.doctor.traffic;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import kemudi.app.doctor.pods.Workload;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.Dock;
import kemudi.model.probe.FirewallProbe;
import kemudi.model.probe.LookupProbe;
import kemudi.model.probe.Outcome;
import kemudi.model.probe.ResolverProbe;
import kemudi.model.settings.Setting;
import kemudi.model.settings.StubDomain;

/// Whether the resolvers that a node passes outside names to give true answers.
///
/// @param wanted a name that someone needs. Without one, a machine whose resolvers refuse at once
///   is taken to be offline on purpose.
record UpstreamCheck(Sight sight, String node, Optional<String> wanted) implements Check {
  private static final String SOME_NAME = "example.com";

  /// Only a wildcard answers for it.
  private static final String NOBODY = "no-such-name.kemudi-doctor";

  @Override
  public String label() {
    return "outside DNS";
  }

  @Override
  public Verdict examine() {
    ResolverProbe.Resolver host = sight.ask(node, new ResolverProbe());
    List<LookupProbe> queries = queries(host, wanted.orElse(SOME_NAME));
    List<LookupProbe.Reply> replies =
        sight.each(queries, (LookupProbe query) -> sight.ask(node, query));
    if (replies.stream().anyMatch(LookupProbe.Reply::conclusive)) {
      Caller caller =
          Caller.OnNode.ready(sight).stream()
              .filter(each -> each.node().equals(node))
              .findFirst()
              .orElse(new Caller.OnNode(node, IpAddress.ANY));
      return Verdict.of(
          wanted.isPresent()
              ? List.of()
              : host.searches().stream()
                  .filter(domain -> !host.isInCluster(domain))
                  .flatMap(domain -> wildcard(sight, caller, domain, SOME_NAME).stream())
                  .toList(),
          "asks " + Words.list(queries.stream().map(LookupProbe::server)));
    }
    if (wanted.isEmpty()
        && replies.stream()
            .allMatch(
                reply ->
                    reply.outcome() == Outcome.REFUSED || reply.outcome() == Outcome.UNREACHABLE)) {
      return new Verdict.Skipped(
          "the machine has no resolver, so pods know only the cluster's names");
    }
    String evidence =
        Words.list(
            IntStream.range(0, queries.size())
                .mapToObj(
                    i ->
                        queries.get(i).server()
                            + " ("
                            + (replies.get(i).outcome() == Outcome.ANSWERED
                                ? "it reports a failure"
                                : replies.get(i).outcome().words())
                            + ")"));
    Finding dead =
        TrafficCode.DNS_UPSTREAM_DEAD.at(
            Suspect.of(Node.TYPE, ObjectKey.cluster(node)),
            "Pods on node %s cannot look up outside names such as %s, because no upstream resolver answers it: %s."
                .formatted(
                    node, wanted.orElse(SOME_NAME), evidence.isEmpty() ? "it has none" : evidence),
            "Put a resolver that the node can reach in its /etc/resolv.conf, or in dns-stub-domains if the name is there.");
    return Verdict.broken(
        queries.stream()
            .flatMap(query -> blocked(query).stream())
            .findFirst()
            .map(
                drop ->
                    TrafficCode.DNS_UPSTREAM_DEAD.at(
                        dead.object(), dead.cause() + " " + drop.cause(), drop.fix()))
            .orElse(dead));
  }

  private List<LookupProbe> queries(ResolverProbe.Resolver host, String name) {
    List<StubDomain> stubs =
        ServiceCheck.settings(sight).get(Setting.DNS_STUB_DOMAINS).stream()
            .filter(stub -> ("." + name).endsWith("." + stub.domain()))
            .toList();
    int longest = stubs.stream().mapToInt(stub -> stub.domain().length()).max().orElse(0);
    return stubs.isEmpty()
        ? (host.servers().isEmpty() ? List.of(IpAddress.LOOPBACK) : host.servers())
            .stream()
                .filter(server -> !server.equals(host.clusterServer()))
                .map(server -> new LookupProbe(server, name))
                .toList()
        : stubs.stream()
            .filter(stub -> stub.domain().length() == longest)
            .map(stub -> new LookupProbe(stub.server(), stub.port(), name))
            .toList();
  }

  private List<Finding> blocked(LookupProbe query) {
    Dock dock = new Dock(query.server(), "UDP", query.port());
    return WayCheck.member(sight, node)
        .filter(_ -> !dock.address().isV6())
        .map(
            self ->
                FirewallCheck.drops(
                    sight,
                    node,
                    new FirewallProbe(
                        dock.address().isLoopback() ? dock.address() : self.address(), dock, dock),
                    "the queries"))
        .orElse(List.of());
  }

  /// Says so if a search domain answers for any name at all, and so for this one.
  static Optional<Finding> wildcard(Sight sight, Caller caller, String domain, String name) {
    String nobody = NOBODY + "." + domain;
    return caller.resolver(sight).servers().stream()
        .limit(1)
        .filter(_ -> LookupProbe.isName(nobody))
        .flatMap(server -> caller.ask(sight, new LookupProbe(server, nobody)).addresses().stream())
        .findFirst()
        .map(
            address ->
                TrafficCode.DNS_SEARCH_WILDCARD.at(
                    caller.suspect(),
                    "The search domain %s, which pods get from node %s, answers %s for every name. Pods try it first, so %s becomes %s.%s and leads there."
                        .formatted(domain, caller.node(), address, name, name, domain),
                    caller instanceof Caller.InPod(Pod pod)
                        ? Workload.of(sight, pod)
                            .patch(
                                JsonObject.of(
                                    "dnsConfig",
                                    JsonObject.of(
                                        "options",
                                        JsonArray.of(
                                            JsonObject.of("name", "ndots").with("value", "1")))))
                        : "Take "
                            + domain
                            + " out of the search line of the node's /etc/resolv.conf and restart its pods, or remove the wildcard record."));
  }
}
