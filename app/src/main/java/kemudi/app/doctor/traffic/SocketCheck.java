package kemudi.app.doctor.traffic;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Unseen;
import kemudi.model.api.core.Pod;
import kemudi.model.json.Json;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.Dock;
import kemudi.model.probe.Outcome;
import kemudi.model.probe.SocketsProbe;
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;

/// Whether the pods listen where the Service sends.
record SocketCheck(Request request) implements Check {
  /// With no readiness probe, a pod counts as ready while its program is still starting.
  private static final Duration STARTING = Duration.ofSeconds(15);

  /// Above this, a UDP socket is most likely a client's.
  private static final int FIRST_EPHEMERAL = 32768;

  @Override
  public String label() {
    return "socket";
  }

  @Override
  public Verdict examine() {
    List<Backend> backends =
        request.sample().stream()
            .filter(
                backend -> backend.pod().isPresent() && !backend.dock().protocol().equals("SCTP"))
            .toList();
    if (backends.isEmpty() || !request.portsMatter()) {
      return new Verdict.Skipped(
          backends.isEmpty()
              ? "it has no ready pod"
              : "the ports of a headless Service are only advice");
    }
    return Verdicts.saying(
        "listening on "
            + Words.list(
                backends.stream()
                    .map(backend -> backend.dock().port() + "/" + backend.dock().protocol())),
        Verdicts.onEach(
            request.sight(), backends, (Backend backend) -> unlessLeaving(backend, backends)));
  }

  private Verdict unlessLeaving(Backend backend, List<Backend> all) {
    Verdict leaving = new Verdict.Underway(backend + " is being replaced");
    try {
      Verdict verdict = judge(backend, all);
      return verdict instanceof Verdict.Broken && backend.hasLeft(request.sight())
          ? leaving
          : verdict;
    } catch (Unseen e) {
      if (backend.hasLeft(request.sight())) {
        return leaving;
      }
      throw e;
    }
  }

  private List<Dock> sockets(Backend backend) {
    return request.sight().ask(backend.pod().orElseThrow(), new SocketsProbe());
  }

  private boolean listens(Backend backend) {
    Dock wanted = backend.dock();
    return sockets(backend).stream()
        .anyMatch(
            socket ->
                socket.equals(wanted.at(socket.address()))
                    && (socket.address().bits().signum() == 0 || socket.equals(wanted)));
  }

  private Verdict judge(Backend backend, List<Backend> all) {
    Pod pod = backend.pod().orElseThrow();
    Dock wanted = backend.dock();
    if (listens(backend) || isRedirected(backend)) {
      return new Verdict.Sound("");
    }
    String service = request.service().name();
    Optional<Dock> narrow =
        sockets(backend).stream()
            .filter(socket -> socket.equals(wanted.at(socket.address())))
            .findFirst();
    if (narrow.isPresent()) {
      return Verdict.broken(
          TrafficCode.LISTENS_ON_LOOPBACK.at(
              Suspect.of(pod),
              "Pod %s listens only on %s, which cannot be reached at the pod's address %s."
                  .formatted(pod.name(), narrow.get(), wanted.address()),
              "Have the program behind Service %s listen on 0.0.0.0:%d."
                  .formatted(service, wanted.port())));
    }
    Optional<Pod> good =
        all.stream()
            .filter(other -> other.port().equals(backend.port()) && listens(other))
            .flatMap(other -> other.pod().stream())
            .findFirst();
    List<Dock> open =
        sockets(backend).stream()
            .filter(
                socket ->
                    !socket.address().isLoopback()
                        && (socket.isTcp()
                            || socket.port() < FIRST_EPHEMERAL
                            || socket.port() == wanted.port()))
            .filter(
                socket ->
                    !pod.spec().hostNetwork()
                        || declares(pod, socket)) // the rest are the machine's
            .toList();
    if (good.isEmpty() && open.stream().anyMatch(socket -> socket.port() == wanted.port())) {
      String other = wanted.isTcp() ? "UDP" : "TCP";
      return Verdict.broken(
          TrafficCode.PROTOCOL_WRONG.at(
              request.suspect(),
              "Service %s sends %s to port %d, but pod %s listens there for %s."
                  .formatted(service, wanted.protocol(), wanted.port(), pod.name(), other),
              Patches.setting(
                  request.suspect(), request.pointer(backend.port(), "protocol"), Json.of(other))));
    }
    if (open.isEmpty() && isStarting(pod)) {
      return new Verdict.Underway(
          "pod " + pod.name() + " has just started, and does not listen yet");
    }
    return Verdict.broken(
        good.flatMap(other -> stranger(backend, pod, other))
            .orElseGet(() -> misdirected(backend, pod, open, good.isPresent())));
  }

  /// A pod may have rules of its own, as a service mesh's has, that lead the port elsewhere.
  private boolean isRedirected(Backend backend) {
    Dock dock = backend.dock();
    return dock.isTcp()
        && request
                .sight()
                .ask(backend.pod().orElseThrow(), new ConnectProbe(dock.address(), dock.port()))
            == Outcome.ANSWERED;
  }

  private boolean isStarting(Pod pod) {
    return PodFacts.readySince(pod)
        .filter(since -> since.plus(STARTING).isBefore(request.sight().now()))
        .isEmpty();
  }

  private static boolean declares(Pod pod, Dock socket) {
    return PodFacts.ports(pod).stream().anyMatch(port -> port.containerPort() == socket.port());
  }

  /// A pod of another workload, which the selector takes along with those that it is meant for.
  private Optional<Finding> stranger(Backend backend, Pod pod, Pod good) {
    Map<String, String> meant = Likeness.lasting(good.labels());
    return Optional.of(meant)
        .filter(labels -> !Selector.of(labels).matches(pod.labels()))
        .map(
            labels ->
                TrafficCode.SELECTOR_TOO_WIDE.at(
                    request.suspect(),
                    "Service %s selects pod %s along with %s, but it does not listen on port %d, so some calls are refused."
                        .formatted(
                            request.service().name(),
                            pod.name(),
                            good.name(),
                            backend.dock().port()),
                    Patches.setting(request.suspect(), "/spec/selector", Patches.labels(labels))));
  }

  private Finding misdirected(Backend backend, Pod pod, List<Dock> open, boolean othersListen) {
    Dock wanted = backend.dock();
    String service = request.service().name();
    String cause =
        "Service %s sends to port %d, but pod %s listens %s."
            .formatted(
                service,
                wanted.port(),
                pod.name(),
                open.isEmpty()
                    ? "on no port that others can reach"
                    : "only on "
                        + Words.list(
                            open.stream()
                                .map(socket -> socket.port() + (socket.isTcp() ? "" : "/UDP"))));
    Set<Integer> used =
        request.service().spec().ports().stream()
            .flatMap(port -> request.backends(port).stream())
            .map(other -> other.dock().port())
            .collect(Collectors.toSet());
    return open.stream()
        .filter(
            socket ->
                !othersListen
                    && socket.protocol().equals(wanted.protocol())
                    && !used.contains(socket.port()))
        .min(
            Comparator.comparing((Dock socket) -> !declares(pod, socket))
                .thenComparingInt(Dock::port))
        .map(
            socket ->
                TrafficCode.TARGET_PORT_WRONG.at(
                    request.suspect(),
                    cause,
                    Patches.setting(
                        request.suspect(),
                        request.pointer(backend.port(), "targetPort"),
                        Json.of(socket.port()))))
        .orElseGet(
            () ->
                TrafficCode.NOT_LISTENING.at(
                    Suspect.of(pod),
                    cause,
                    "Have the program behind Service %s listen on 0.0.0.0:%d, or take that port out of the Service. Its log may say why it does not."
                        .formatted(service, wanted.port())));
  }
}
