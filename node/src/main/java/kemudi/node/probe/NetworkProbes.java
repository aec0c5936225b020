package kemudi.node.probe;

import java.io.IOException;
import kemudi.model.api.core.Node;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.FirewallProbe;
import kemudi.model.probe.HeadProbe;
import kemudi.model.probe.LookupProbe;
import kemudi.model.probe.ResolverProbe;
import kemudi.model.probe.RulesProbe;
import kemudi.model.probe.SocketsProbe;
import kemudi.model.probe.WayProbe;
import kemudi.node.context.NodeContext;
import kemudi.node.network.firewall.Firewalls;
import kemudi.node.network.kernel.Forwarding;
import kemudi.node.network.peers.Member;

/// The probes of a request's path. A pod is asked only what a program in it could find out: its
/// calls and lookups leave from its own network, under its own policies.
public record NetworkProbes(NodeContext context) {
  public void addTo(Prober prober) {
    aboutBoth(
        prober,
        ConnectProbe.CONNECT,
        (from, arguments) ->
            ConnectProbe.answer(new Dialer(from).connect(ConnectProbe.of(arguments))));
    aboutBoth(
        prober,
        HeadProbe.HEAD,
        (from, arguments) -> HeadProbe.answer(new Dialer(from).head(HeadProbe.of(arguments))));
    aboutBoth(
        prober,
        LookupProbe.LOOKUP,
        (from, arguments) -> new Dialer(from).lookUp(LookupProbe.of(arguments)).json());
    aboutBoth(
        prober,
        ResolverProbe.RESOLVER,
        (from, _) -> ResolverProbe.Resolver.parse(from.resolvConf(), context.network()).json());
    prober
        .aboutPod(
            SocketsProbe.SOCKETS, (pod, _) -> SocketsProbe.answer(Sockets.of(Standpoint.of(pod))))
        .aboutNode(RulesProbe.RULES, _ -> KernelRules.read(Forwarding.of(context.layout())).json())
        .aboutNode(
            FirewallProbe.FIREWALL,
            arguments ->
                FirewallProbe.answer(
                    Firewalls.drops(FirewallProbe.of(arguments), context.network().pods())))
        .aboutNode(WayProbe.WAY, arguments -> way(WayProbe.of(arguments)));
  }

  @FunctionalInterface
  private interface FromAnywhere {
    JsonObject answer(Standpoint from, JsonObject arguments)
        throws IOException, InterruptedException;
  }

  private static void aboutBoth(Prober prober, String name, FromAnywhere probe) {
    prober
        .aboutNode(name, arguments -> probe.answer(Standpoint.HERE, arguments))
        .aboutPod(name, (pod, arguments) -> probe.answer(Standpoint.of(pod), arguments));
  }

  private JsonObject way(WayProbe probe) throws IOException, InterruptedException {
    Member self =
        context
            .informers()
            .of(Node.TYPE)
            .find(ObjectKey.cluster(context.name()))
            .flatMap(node -> Member.of(node, context.network().pods()))
            .orElseThrow(
                () -> ApiException.badRequest("node " + context.name() + " has no pod range yet"));
    return new WayTrial(self, new Member("", probe.peer(), probe.share())).run().json();
  }
}
