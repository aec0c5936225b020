package kemudi.node.network.services;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;
import kemudi.node.network.nat.Backend;
import kemudi.node.network.nat.Frontend;
import kemudi.node.network.nat.NatRules;
import kemudi.node.network.nat.Served;
import kemudi.node.network.nat.StaleFlows;
import kemudi.node.network.nat.Translation;
import kemudi.node.network.nft.Ledger;
import kemudi.node.network.nft.Pending;
import kemudi.node.network.nft.RuleSource;
import kemudi.node.network.nft.Ruleset;
import kemudi.node.network.ports.PortClaims;
import kemudi.node.network.ports.PortClaims.Claim;
import kemudi.node.network.ports.Refusals;

/// Keeps the rules and sockets of every Service, working only on those that changed.
public final class ServiceProxy implements RuleSource, AutoCloseable {
  private final NodeContext context;
  private final ServiceCatalog catalog;
  private final Supplier<Vantage> vantages;
  private final PortClaims claims;
  private final StaleFlows flows;
  private final NatRules nat;
  private final Pending<ObjectKey> pending;
  private final Refusals refusals;
  private final BalancerReport report;
  private final HealthChecks checks;
  private final Served served = new Served();
  private Vantage vantage;

  public ServiceProxy(
      NodeContext context,
      ServiceCatalog catalog,
      Supplier<Vantage> vantages,
      PortClaims claims,
      StaleFlows flows,
      Runnable wake) {
    this.context = context;
    this.catalog = catalog;
    this.vantages = vantages;
    this.claims = claims;
    this.flows = flows;
    this.nat = new NatRules(context.network());
    this.pending = new Pending<>(wake);
    this.refusals = new Refusals(context, pending::add);
    this.report = new BalancerReport(context);
    this.checks = new HealthChecks(context);
    this.vantage = vantages.get();
    catalog.onChange(pending::add);
  }

  @Override
  public void update(Ledger ledger) {
    Set<ObjectKey> keys = new HashSet<>(pending.take());
    Vantage now = vantages.get();
    if (!now.equals(vantage)) {
      vantage = now;
      catalog.services().list().forEach(service -> keys.add(service.key()));
    }
    List<Service> present = new ArrayList<>();
    for (ObjectKey key : keys) {
      catalog.services().find(key).ifPresentOrElse(present::add, () -> withdraw(key, ledger));
    }
    // The oldest asks first, so that after a restart each port goes to the Service that had it.
    present.sort(
        Comparator.comparing(
                (Service service) -> service.metadata().creationTimestampOr(Instant.EPOCH))
            .thenComparing(service -> !report.wasServing(service))
            .thenComparing(Service::key));
    present.forEach(service -> serve(service, ledger));
  }

  private void withdraw(ObjectKey key, Ledger ledger) {
    claims.claim(owner(key), List.of());
    ledger.put(owner(key), Ruleset.EMPTY);
    served.replace(key, List.of());
    checks.keep(key, 0, 0);
    refusals.forget(key);
    report.withdraw(key);
  }

  private void serve(Service service, Ledger ledger) {
    String owner = owner(service.key());
    List<EndpointSlice> slices = catalog.slicesOf(service.key());
    ServicePlan plan = ServicePlan.of(service, slices, vantage);
    List<Translation> wanted = new ArrayList<>(plan.balanced());
    wanted.addAll(plan.exposed());
    Map<Frontend, String> refused = claim(owner, wanted);
    if (plan.balanced().stream().anyMatch(one -> refused.containsKey(one.frontend()))) {
      wanted.removeAll(plan.balanced());
      refused.putAll(claim(owner, wanted));
    }
    // Under the Local policy, a node with no endpoint refuses strangers, so it is not advertised.
    if (plan.balanced().stream()
        .anyMatch(
            one -> wanted.contains(one) && one.outsideBackends().filter(List::isEmpty).isEmpty())) {
      report.serve(service);
    } else {
      report.withdraw(service.key());
    }
    wanted.removeIf(one -> refused.containsKey(one.frontend()));
    wanted.addAll(plan.inside());
    ledger.put(owner, nat.of(owner, wanted));
    // The rules for DNS come before this Service's, which has no endpoints, so its flows are well.
    served.replace(
        service.key(),
        wanted.stream()
            .filter(one -> !one.frontend().address().equals(context.network().dnsAddress()))
            .toList());
    refused.putAll(
        checks.keep(service.key(), service.spec().healthCheckNodePort(), readyHere(slices)));
    refusals.report(service, refused);
  }

  /// Localhost is relayed to the same port of the node's address, where the rules take over.
  private Map<Frontend, String> claim(String owner, List<Translation> translations) {
    List<Claim> wishes = new ArrayList<>();
    Map<Frontend, String> refused = new LinkedHashMap<>();
    for (Translation translation : translations) {
      Frontend frontend = translation.frontend();
      if (context.network().services().contains(frontend.address())) {
        refused.put(frontend, "the range of cluster addresses");
      } else {
        wishes.add(new Claim(frontend, new Backend(context.address(), frontend.port(), true)));
      }
    }
    refused.putAll(claims.claim(owner, wishes));
    refused.values().removeIf(owner::equals); // it holds that port on every address
    return refused;
  }

  private int readyHere(List<EndpointSlice> slices) {
    return (int)
        slices.stream()
            .flatMap(slice -> slice.endpoints().stream())
            .filter(
                endpoint ->
                    endpoint.conditions().readyOr(true)
                        && endpoint.nodeNameOr("").equals(context.name()))
            .map(Endpoint::addresses)
            .distinct()
            .count();
  }

  private static String owner(ObjectKey key) {
    return "Service " + key;
  }

  @Override
  public void committed(boolean rewritten) {
    served.settle(rewritten, flows);
    report.publish();
  }

  @Override
  public void close() {
    report.close();
    checks.close();
  }
}
