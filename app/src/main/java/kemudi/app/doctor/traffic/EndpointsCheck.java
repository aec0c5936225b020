package kemudi.app.doctor.traffic;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.workloads.WorkloadWalks;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.json.Json;
import kemudi.model.object.Resource;
import kemudi.model.selector.Selector;
import kemudi.model.value.IntOrString;
import kemudi.model.workload.PodFacts;

/// Whether the Service leads to any pod, on each of its ports.
record EndpointsCheck(Request request) implements Check {
  /// How long controllers may take to make a pod, or to list one that has become ready.
  private static final Duration GRACE = Duration.ofSeconds(10);

  @Override
  public String label() {
    return "endpoints";
  }

  /// The pods that the Service selects and that are meant to run.
  static List<Pod> selected(Request request) {
    Map<String, String> selector = request.service().spec().selector();
    return request.sight().list(Pod.TYPE, request.service().namespace()).stream()
        .filter(
            pod ->
                !selector.isEmpty()
                    && PodFacts.isActive(pod)
                    && Selector.of(selector).matches(pod.labels()))
        .toList();
  }

  @Override
  public Verdict examine() {
    if (request.service().spec().selector().isEmpty()) {
      return handMade();
    }
    List<Pod> pods = selected(request);
    if (pods.isEmpty()) {
      return nonePresent();
    }
    List<Verdict> verdicts =
        new ArrayList<>(
            List.of(
                new Verdict.Sound(
                    selector() + " selects " + Words.list(pods.stream().map(Pod::name)))));
    request.ports().stream()
        .filter(port -> request.portsMatter() && request.backends(port).isEmpty())
        .forEach(port -> verdicts.add(unserved(port, pods)));
    return Verdicts.worst(verdicts);
  }

  private String selector() {
    return Words.labels(request.service().spec().selector());
  }

  private Verdict handMade() {
    Service service = request.service();
    if (service.key().equals(ServiceWalk.CLUSTER_DNS)) {
      return new Verdict.Sound("each node answers for itself");
    }
    List<ServicePort> bare =
        request.ports().stream().filter(port -> request.backends(port).isEmpty()).toList();
    if (bare.isEmpty()) {
      return new Verdict.Sound(
          "set by hand: " + Words.list(request.sample().stream().map(Backend::dock)));
    }
    List<EndpointSlice> slices =
        Backend.slicesOf(request.sight(), service).stream()
            .filter(slice -> !slice.endpoints().isEmpty())
            .toList();
    ServicePort port = bare.getFirst();
    List<String> names =
        slices.stream()
            .flatMap(slice -> slice.ports().stream())
            .map(offered -> offered.nameOr(""))
            .toList();
    if (!names.isEmpty() && !names.contains(port.name())) {
      return Verdict.broken(
          TrafficCode.PORT_NAME_UNKNOWN.at(
              request.suspect(),
              "Port %d of Service %s is named \"%s\", but its endpoints have only %s, and ports are matched by name."
                  .formatted(
                      port.port(),
                      service.name(),
                      port.name(),
                      Words.list(names.stream().map(name -> '"' + name + '"'))),
              service.spec().ports().size() == 1
                  ? Patches.setting(
                      request.suspect(), request.pointer(port, "name"), Json.of(names.getFirst()))
                  : "Give the ports of Service "
                      + service.name()
                      + " and of its endpoints the same names."));
    }
    if (request.approach() instanceof Request.Approach.InPassing) {
      return new Verdict.Skipped("it has no selector, and nobody has given it endpoints");
    }
    return Verdict.broken(
        TrafficCode.NO_ENDPOINTS.at(
            request.suspect(),
            "Service %s has no selector, and no ready endpoint has been set for its port %d/%s."
                .formatted(service.name(), port.port(), port.protocol()),
            guess()
                .map(this::selecting)
                .orElse(
                    "Give it a selector, or make an EndpointSlice labelled kubernetes.io/service-name="
                        + service.name()
                        + ".")));
  }

  private Verdict nonePresent() {
    Service service = request.service();
    List<Maker> makers =
        Maker.in(request.sight(), service.namespace()).stream()
            .filter(each -> each.isSelectedBy(service.spec().selector()))
            .toList();
    Optional<Maker> busy = makers.stream().filter(each -> !each.idle()).findFirst();
    if (busy.isPresent()) {
      return unmade(busy.get().object());
    }
    if (!makers.isEmpty()) {
      return idle(makers.getFirst().object());
    }
    Optional<Likeness.Guess> guess = guess();
    String hint =
        guess
            .map(
                it ->
                    " The nearest is pod/%s, with %s."
                        .formatted(it.pod().name(), Words.labels(it.selector())))
            .orElseGet(this::elsewhere);
    return Verdict.broken(
        TrafficCode.SELECTOR_MATCHES_NOTHING.at(
            request.suspect(),
            "Service %s selects %s, but no running pod in %s has that.%s"
                .formatted(service.name(), selector(), service.namespace(), hint),
            guess
                .map(this::selecting)
                .orElse(
                    "Run pods labelled %s in namespace %s, or change the selector of Service %s."
                        .formatted(selector(), service.namespace(), service.name()))));
  }

  private Verdict unmade(Resource<?> maker) {
    Finding effect =
        podless(Suspect.of(maker) + " cannot make any", Suspect.of(maker).kubectl("describe"));
    List<Finding> refusals = WorkloadWalks.refusalsOf(request.sight(), maker);
    return refusals.isEmpty()
        ? new Verdict.Underway(Suspect.of(maker) + " has not made its pods yet")
        : Verdict.broken(refusals.getFirst().causing(effect));
  }

  /// Having no replicas is a choice, but it is also the answer to whoever asks why a call fails.
  private Verdict idle(Resource<?> maker) {
    Suspect suspect = Suspect.of(maker);
    return maker.json().object("spec").has("replicas")
            && !(request.approach() instanceof Request.Approach.InPassing)
        ? Verdict.broken(
            podless(suspect + " is scaled to zero", suspect.kubectl("scale", "--replicas=1")))
        : new Verdict.Skipped(suspect + " is meant to have no pods just now");
  }

  private Finding podless(String why, String fix) {
    return TrafficCode.NO_ENDPOINTS.at(
        request.suspect(),
        "Service %s has no pods, because %s.".formatted(request.service().name(), why),
        fix);
  }

  private Optional<Likeness.Guess> guess() {
    return Likeness.meantBy(
        request.service(),
        request.sight().list(Pod.TYPE, request.service().namespace()).stream()
            .filter(PodFacts::isActive)
            .toList());
  }

  private String selecting(Likeness.Guess guess) {
    return Patches.setting(request.suspect(), "/spec/selector", Patches.labels(guess.selector()));
  }

  /// Not said in passing: that becomes an Event, for readers who may not see other namespaces.
  private String elsewhere() {
    Selector selector = Selector.of(request.service().spec().selector());
    List<Pod> all =
        request.approach() instanceof Request.Approach.InPassing
            ? List.of()
            : Verdicts.unlessForbidden(() -> request.sight().list(Pod.TYPE, ""), List.of());
    String namespaces =
        Words.list(
            all.stream()
                .filter(pod -> PodFacts.isActive(pod) && selector.matches(pod.labels()))
                .map(Pod::namespace));
    return namespaces.isEmpty()
        ? ""
        : " Pods in " + namespaces + " do, but a Service selects only in its own namespace.";
  }

  /// A port with no ready endpoint, though pods are selected.
  private Verdict unserved(ServicePort port, List<Pod> pods) {
    List<ContainerPort> declared =
        pods.stream().flatMap(pod -> PodFacts.ports(pod).stream()).toList();
    if (port.targetPort() instanceof IntOrString.Text(String name)
        && declared.stream()
            .noneMatch(
                each -> each.name().equals(name) && each.protocol().equals(port.protocol()))) {
      return Verdict.broken(misnamed(port, name, declared));
    }
    Instant settled = request.sight().now().minus(GRACE);
    if (pods.stream().noneMatch(PodFacts::isReady)) {
      return new Verdict.Sound(""); // readiness says why
    }
    boolean listed =
        Backend.slicesOf(request.sight(), request.service()).stream()
            .anyMatch(
                slice -> slice.metadata().creationTimestampOr(Instant.EPOCH).isBefore(settled));
    if (pods.stream().flatMap(pod -> PodFacts.readySince(pod).stream()).allMatch(settled::isBefore)
        && request.service().metadata().creationTimestampOr(Instant.EPOCH).isBefore(settled)
        && !listed) {
      return Verdict.broken(
          TrafficCode.NO_ENDPOINTS.at(
              request.suspect(),
              "Service %s selects ready pods, but no EndpointSlice lists them."
                  .formatted(request.service().name()),
              "Run `kemudi doctor` on a server, and read its log for the EndpointSlice controller's complaint."));
    }
    return new Verdict.Underway("its ready pods are not listed yet");
  }

  private Finding misnamed(ServicePort port, String name, List<ContainerPort> declared) {
    String service = request.service().name();
    Optional<ContainerPort> namesake =
        declared.stream().filter(each -> each.name().equals(name)).findFirst();
    if (namesake.isPresent()) {
      return TrafficCode.PROTOCOL_WRONG.at(
          request.suspect(),
          "Port %d of Service %s is %s, but its pods' port \"%s\" is %s."
              .formatted(port.port(), service, port.protocol(), name, namesake.get().protocol()),
          Patches.setting(
              request.suspect(),
              request.pointer(port, "protocol"),
              Json.of(namesake.get().protocol())));
    }
    Optional<String> nearest = Likeness.nearest(name, declared.stream().map(ContainerPort::name));
    return TrafficCode.PORT_NAME_UNKNOWN.at(
        request.suspect(),
        "Service %s sends to the port named \"%s\", but its pods declare %s."
            .formatted(
                service,
                name,
                declared.isEmpty()
                    ? "no ports"
                    : "only "
                        + Words.list(
                            declared.stream()
                                .map(
                                    each ->
                                        each.name().isEmpty()
                                            ? each.containerPort()
                                            : each.name() + " (" + each.containerPort() + ")"))),
        declared.stream()
            .filter(
                each ->
                    each.protocol().equals(port.protocol())
                        && nearest.orElse(each.name()).equals(each.name()))
            .findFirst()
            .map(
                each ->
                    Patches.setting(
                        request.suspect(),
                        request.pointer(port, "targetPort"),
                        each.name().isEmpty()
                            ? Json.of(each.containerPort())
                            : Json.of(each.name())))
            .orElse(
                "Set the targetPort of Service "
                    + service
                    + " to the number that its pods listen on."));
  }
}
