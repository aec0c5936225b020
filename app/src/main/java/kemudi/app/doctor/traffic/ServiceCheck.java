package kemudi.app.doctor.traffic;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.net.Cidr;
import kemudi.model.net.LoadBalancers;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;

/// Whether the Service itself offers what is asked of it, where it is asked.
record ServiceCheck(Request request) implements Check {
  /// How long a new LoadBalancer may take to get an address.
  private static final Duration GRACE = Duration.ofSeconds(10);

  @Override
  public String label() {
    return "service";
  }

  @Override
  public Verdict examine() {
    Service service = request.service();
    String seen =
        (request.isHeadless()
                ? "headless"
                : service.spec().type() + " " + service.spec().clusterIP())
            + (request.ports().isEmpty()
                ? ""
                : ", port " + Words.list(request.ports().stream().map(ServicePort::port)));
    Verdict balancer = Verdicts.unlessForbidden(this::balancer, new Verdict.Sound(seen));
    return Verdicts.saying(
        seen,
        Verdicts.worst(
            List.of(
                balancer,
                Verdict.of(
                    Stream.of(outsideLocal(), insideLocal(), barred())
                        .flatMap(Optional::stream)
                        .toList(),
                    seen))));
  }

  private Verdict balancer() {
    Service service = request.service();
    boolean concerned = request.from().isEmpty() && !request.isMeant();
    if (!concerned
        || !service.spec().type().equals("LoadBalancer")
        || !service.status().loadBalancer().ingress().isEmpty()) {
      return new Verdict.Sound("");
    }
    if (service
        .metadata()
        .creationTimestampOr(Instant.EPOCH)
        .plus(GRACE)
        .isAfter(request.sight().now())) {
      return new Verdict.Underway("it has no outside address yet");
    }
    if (!LoadBalancers.isBuiltIn(service)
        || settings(request.sight()).get(Setting.LOAD_BALANCER) == Provider.OTHER) {
      return Verdict.broken(
          TrafficCode.LOAD_BALANCER_PENDING.at(
              request.suspect(),
              "Service %s has no outside address. It is left to another load balancer, which has given it none."
                  .formatted(service.name()),
              "Look at that load balancer's controller. To use the built-in one, make Service %s again with no loadBalancerClass, and run `kemudi config set load-balancer built-in`."
                  .formatted(service.name())));
    }
    if (service.spec().externalTrafficPolicy().equals("Local") && request.sample().isEmpty()) {
      return new Verdict.Sound(""); // it is advertised only where it has a pod
    }
    return Verdict.broken(
        portTaken(request)
            .orElseGet(
                () ->
                    TrafficCode.LOAD_BALANCER_PENDING.at(
                        request.suspect(),
                        "Service %s has no outside address, because no ready node holds port %s for it."
                            .formatted(
                                service.name(),
                                Words.list(request.ports().stream().map(ServicePort::port))),
                        "Free that port on a node (`ss -ltnp` shows who has it), or give Service %s another."
                            .formatted(service.name()))));
  }

  /// What a node last said of a port that it could not take for the Service.
  static Optional<Finding> portTaken(Request request) {
    return request.sight().list(Event.TYPE, request.service().namespace()).stream()
        .filter(
            event ->
                event.reason().equals("PortInUse")
                    && event.involvedObject().uid().equals(request.service().uid()))
        .max(Comparator.comparing(event -> event.metadata().creationTimestampOr(Instant.EPOCH)))
        .map(
            event ->
                TrafficCode.PORT_TAKEN.at(
                    request.suspect(),
                    event.message(),
                    "Stop what holds the port, or give Service "
                        + request.service().name()
                        + " another."));
  }

  static Settings settings(Sight sight) {
    return Settings.of(
        Verdicts.unlessForbidden(() -> sight.find(ConfigMap.TYPE, Settings.KEY), Optional.empty()));
  }

  /// A LoadBalancer lists only the nodes that answer, so its node ports are nobody's concern.
  private Optional<Finding> outsideLocal() {
    if (!request.service().spec().externalTrafficPolicy().equals("Local")
        || !(request.isMeant() || request.service().spec().type().equals("NodePort"))) {
      return Optional.empty();
    }
    List<Request.Frontend> refusing =
        request.frontends().stream()
            .filter(
                frontend ->
                    frontend.kind() != Request.Frontend.Kind.CLUSTER
                        && isServed(frontend)
                        && request.isRefusedOn(frontend.node(), frontend))
            .toList();
    return refusing.stream()
        .findFirst()
        .map(
            first ->
                local(
                    "externalTrafficPolicy",
                    first,
                    Words.list(refusing.stream().map(Request.Frontend::node))));
  }

  private Optional<Finding> insideLocal() {
    return request
        .from()
        .flatMap(
            caller ->
                request.frontends().stream()
                    .filter(
                        frontend ->
                            frontend.kind() == Request.Frontend.Kind.CLUSTER
                                && isServed(frontend)
                                && request.isRefusedOn(caller.node(), frontend))
                    .findFirst()
                    .map(frontend -> local("internalTrafficPolicy", frontend, caller.node())));
  }

  private boolean isServed(Request.Frontend frontend) {
    return !request.backends(frontend.port()).isEmpty();
  }

  private Finding local(String field, Request.Frontend frontend, String refusing) {
    return TrafficCode.NO_LOCAL_ENDPOINT.at(
        request.suspect(),
        "Service %s has %s: Local, so port %d answers only where a pod of it is ready: on %s. It is refused on %s."
            .formatted(
                request.service().name(),
                field,
                frontend.dock().port(),
                Words.list(request.backends(frontend.port()).stream().map(Backend::node)),
                refusing),
        Patches.merging(request.suspect(), JsonObject.of("spec", JsonObject.of(field, "Cluster"))));
  }

  private Optional<Finding> barred() {
    if (!(request.approach() instanceof Request.Approach.ByAddress(var frontend))) {
      return Optional.empty();
    }
    return request
        .from()
        .map(Caller::address)
        .or(() -> OwnCallCheck.sourceToward(frontend.dock().address()))
        .filter(source -> request.isBarred(source, frontend))
        .map(
            source ->
                TrafficCode.SOURCE_NOT_ALLOWED.at(
                    request.suspect(),
                    "The source ranges of Service %s leave out %s, so its calls are dropped."
                        .formatted(request.service().name(), source),
                    request.service().spec().loadBalancerSourceRanges().isEmpty()
                        ? "Add "
                            + Cidr.of(source)
                            + " to the Service's load-balancer-source-ranges annotation."
                        : Patches.setting(
                            request.suspect(),
                            "/spec/loadBalancerSourceRanges/-",
                            Json.of(Cidr.of(source).toString()))));
  }
}
