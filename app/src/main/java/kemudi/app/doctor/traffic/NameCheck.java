package kemudi.app.doctor.traffic;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.pods.Workload;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.LookupProbe;
import kemudi.model.probe.Outcome;
import kemudi.model.probe.ResolverProbe;

/// Whether callers find the right address for a name, looking it up as their C library would.
///
/// @param service the one that the name is meant for, if it is not an outside name
record NameCheck(Sight sight, Optional<Caller> from, String name, Optional<Service> service)
    implements Check {
  /// The last query of a lookup, and its reply.
  record Lookup(String asked, LookupProbe.Reply reply) {}

  @Override
  public String label() {
    return "name";
  }

  @Override
  public Verdict examine() {
    return Verdicts.onEach(sight, Caller.orNodes(sight, from), this::judge);
  }

  /// The address that a caller gets.
  Optional<IpAddress> addressFor(Caller caller) {
    return alias(caller)
        .or(() -> lookUp(caller, caller.resolver(sight)).reply().addresses().stream().findFirst());
  }

  private Optional<IpAddress> alias(Caller caller) {
    return caller instanceof Caller.InPod(Pod pod)
        ? pod.spec().hostAliases().stream()
            .filter(alias -> alias.hostnames().contains(name))
            .flatMap(alias -> IpAddress.tryParse(alias.ip()).stream())
            .findFirst()
        : Optional.empty();
  }

  private Lookup lookUp(Caller caller, ResolverProbe.Resolver resolver) {
    Lookup last = new Lookup(name, LookupProbe.Reply.none(Outcome.REFUSED));
    for (String candidate :
        resolver.servers().isEmpty() ? List.<String>of() : resolver.candidates(name)) {
      List<LookupProbe.Reply> replies =
          sight.each(
              resolver.servers(),
              (IpAddress server) -> caller.ask(sight, new LookupProbe(server, candidate)));
      last =
          new Lookup(
              candidate,
              replies.stream()
                  .filter(LookupProbe.Reply::conclusive)
                  .findFirst()
                  .orElse(replies.getFirst()));
      if (!last.reply().addresses().isEmpty() || last.reply().outcome() != Outcome.ANSWERED) {
        break;
      }
    }
    return last;
  }

  private Verdict judge(Caller caller) {
    Optional<IpAddress> alias = alias(caller);
    if (alias.isPresent()) {
      return found(caller, "its hostAliases", List.of(alias.get()));
    }
    ResolverProbe.Resolver resolver = caller.resolver(sight);
    boolean usesCluster = resolver.servers().contains(resolver.clusterServer());
    if (usesCluster) {
      List<Finding> silence = new ClusterDnsCheck(sight, caller).findings();
      if (!silence.isEmpty()) {
        return new Verdict.Broken(silence);
      }
    } else if (service.isPresent() && caller instanceof Caller.InPod(Pod pod)) {
      return withoutClusterDns(pod, resolver);
    }
    Lookup lookup = lookUp(caller, resolver);
    if (lookup.reply().addresses().isEmpty()) {
      return notFound(caller, resolver, lookup, usesCluster);
    }
    boolean searchedOutside =
        lookup.asked().startsWith(name + ".") && !resolver.isInCluster(lookup.asked());
    if (searchedOutside && (name.contains(".") || service.isPresent())) {
      Optional<Finding> wildcard =
          UpstreamCheck.wildcard(sight, caller, lookup.asked().substring(name.length() + 1), name);
      if (wildcard.isPresent()) {
        return Verdict.broken(wildcard.get());
      }
    }
    return found(caller, lookup.asked(), lookup.reply().addresses());
  }

  private Verdict found(Caller caller, String where, List<IpAddress> addresses) {
    Optional<IpAddress> wanted = service.flatMap(it -> IpAddress.tryParseV4(it.spec().clusterIP()));
    if (wanted.isEmpty() || addresses.contains(wanted.get())) {
      return new Verdict.Sound(name + " is " + Words.list(addresses.stream()));
    }
    return Verdict.broken(
        TrafficCode.NAME_MISLED.at(
            caller.suspect(),
            "For %s, %s is %s (from %s), but the Service is at %s."
                .formatted(caller.suspect(), name, addresses.getFirst(), where, wanted.get()),
            "Remove that entry, or call the Service as %s.".formatted(fullName(caller))));
  }

  private String fullName(Caller caller) {
    Service named = service.orElseThrow();
    return named.name()
        + "."
        + named.namespace()
        + ".svc."
        + caller.resolver(sight).clusterDomain();
  }

  private Verdict withoutClusterDns(Pod pod, ResolverProbe.Resolver resolver) {
    Caller caller = new Caller.InPod(pod);
    boolean host = pod.spec().hostNetwork();
    if (host
        && name.contains(".svc")
        && service
            .orElseThrow()
            .metadata()
            .creationTimestampOr(Instant.EPOCH)
            .isBefore(pod.status().startTimeOr(Instant.EPOCH))) {
      return new Verdict.Sound("it is in the copy of the node's /etc/hosts");
    }
    List<IpAddress> addresses = lookUp(caller, resolver).reply().addresses();
    if (!addresses.isEmpty() && found(caller, "", addresses) instanceof Verdict.Sound sound) {
      return sound; // a cache of its own that asks the cluster
    }
    String policy = host ? "ClusterFirstWithHostNet" : "ClusterFirst";
    return Verdict.broken(
        (host ? TrafficCode.HOST_NETWORK_DNS : TrafficCode.CLUSTER_DNS_UNUSED)
            .at(
                Suspect.of(pod),
                "Pod %s has %sdnsPolicy: %s, so it asks %s, which does not know %s. It needs dnsPolicy: %s."
                    .formatted(
                        pod.name(),
                        host ? "hostNetwork and " : "",
                        pod.spec().dnsPolicy(),
                        resolver.servers().isEmpty()
                            ? "no server"
                            : Words.list(resolver.servers().stream()),
                        name,
                        policy),
                Workload.of(sight, pod).patch(JsonObject.of("dnsPolicy", policy))));
  }

  private Verdict notFound(
      Caller caller, ResolverProbe.Resolver resolver, Lookup lookup, boolean usesCluster) {
    if (service.isPresent() && lookup.reply().outcome() == Outcome.ANSWERED) {
      boolean headless = service.get().spec().clusterIP().equals("None");
      if (headless
          && Backend.slicesOf(sight, service.get()).stream()
              .flatMap(slice -> slice.endpoints().stream())
              .noneMatch(endpoint -> endpoint.conditions().readyOr(true))) {
        return new Verdict.Skipped("a headless Service has no address until a pod is ready");
      }
      return Verdict.broken(
          TrafficCode.NAME_UNKNOWN.at(
              caller.suspect(),
              "%s does not find the name %s, in any of %s."
                  .formatted(caller.suspect(), name, Words.list(resolver.searches().stream())),
              headless && name.contains("." + service.get().name())
                  ? "Give a ready pod that hostname, and the subdomain "
                      + service.get().name()
                      + "."
                  : "Call it as " + fullName(caller) + "."));
    }
    if (lookup.reply().conclusive()) {
      return Verdict.broken(
          TrafficCode.NAME_UNKNOWN.at(
              caller.suspect(),
              "DNS says that there is no such name as " + name + ".",
              "Check the spelling of "
                  + name
                  + ". To give it an address for pods alone, see `kemudi config get dns-hosts`."));
    }
    Verdict upstream =
        usesCluster
            ? Verdicts.unlessForbidden(
                new UpstreamCheck(sight, caller.node(), Optional.of(lookup.asked()))::examine,
                new Verdict.Sound(""))
            : new Verdict.Sound("");
    return upstream instanceof Verdict.Broken
        ? upstream
        : Verdict.broken(
            TrafficCode.DNS_UPSTREAM_DEAD.at(
                caller.suspect(),
                "%s gets no usable answer about %s from %s."
                    .formatted(
                        caller.suspect(), lookup.asked(), Words.list(resolver.servers().stream())),
                usesCluster
                    ? "See that the resolvers in /etc/resolv.conf of node "
                        + caller.node()
                        + " answer."
                    : "Give the pod a DNS server that it can reach, or dnsPolicy: ClusterFirst."));
  }
}
