package kemudi.app.doctor.pods;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Probe;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.probe.Dock;
import kemudi.model.probe.SocketsProbe;
import org.jspecify.annotations.Nullable;

/// One probe with the answer that fails it, and what would make it pass.
record FailingProbe(Patient patient, Part part, ProbeKind kind, String answer) {
  /// A change to the probe's fields, if one would help, and the sentence that says why.
  private record Remedy(JsonObject change, String why) {}

  /// Whether no amount of starting up will change the answer.
  boolean isSettled() {
    return says("statuscode: 40[0-5]|no port named|executable file not found")
        || (says("refused") && !isDeclared() && listening().stream().anyMatch(this::declares));
  }

  Finding finding(PodCode code, String effect) {
    Optional<Remedy> remedy = remedy();
    return patient.finding(
        code,
        "Container %s %s, because its %s probe (%s) fails: %s%s"
            .formatted(
                part.name(),
                effect,
                kind,
                describe(),
                Words.sentence(answer),
                remedy.map(each -> " " + each.why()).orElse("")),
        remedy
            .filter(each -> !each.change().isEmpty())
            .map(
                each ->
                    patient.workload().patch(part, JsonObject.of(kind + "Probe", each.change())))
            .orElseGet(
                () ->
                    "See why with `%s`, or correct the %s probe in %s."
                        .formatted(patient.workload().logs(part), kind, patient.workload())));
  }

  private Optional<Remedy> remedy() {
    Probe probe = kind.of(part);
    Json port = port();
    if (port != null && says("statuscode: 40[0-5]")) {
      return Optional.of(
          new Remedy(
              Patches.without("httpGet").with("tcpSocket", JsonObject.of("port", port)),
              "Name a path that the app serves; the fix only checks that the port is open."));
    } else if (says("executable file not found")) {
      return Stream.concat(
              part.spec().ports().stream()
                  .filter(each -> each.protocol().equals("TCP"))
                  .map(ContainerPort::containerPort),
              listening().stream().filter(dock -> !dock.address().isLoopback()).map(Dock::port))
          .findFirst()
          .map(
              number ->
                  new Remedy(
                      Patches.without("exec")
                          .with("tcpSocket", JsonObject.of("port", Json.of(number))),
                      "The image lacks that program; the fix only checks that port "
                          + number
                          + " is open."));
    } else if (says("SSL connection") && !says("timed out|timeout")) {
      return Optional.of(
          new Remedy(
              Patches.at("httpGet.scheme", Json.of("HTTP")),
              "The probe speaks HTTPS, and the port does not."));
    } else if (says("timed out|timeout")) {
      return Optional.of(
          new Remedy(
              JsonObject.of("timeoutSeconds", Json.of(Math.max(5, 3L * probe.timeoutSeconds()))),
              "The fix gives it longer to answer."));
    } else if (port == null || !says("refused|no port named")) {
      return Optional.empty();
    }
    List<Dock> open = listening();
    List<Dock> reachable = open.stream().filter(dock -> !dock.address().isLoopback()).toList();
    String listens =
        "The pod listens on " + Words.list(open.stream().map(Dock::toString).toList()) + ".";
    if (reachable.isEmpty() && !open.isEmpty()) {
      return Optional.of(
          new Remedy(
              JsonObject.EMPTY,
              listens
                  + " Probes and Services come from outside it, so the app must listen on 0.0.0.0."));
    }
    Optional<Integer> other =
        Stream.concat(
                Stream.concat(reachable.stream().filter(this::declares), reachable.stream())
                    .map(Dock::port),
                part.spec().ports().stream().map(ContainerPort::containerPort))
            .findFirst()
            .filter(
                number -> !port.equals(Json.of(number)) && !(isDeclared() && reachable.isEmpty()));
    if (other.isPresent()) {
      return Optional.of(
          new Remedy(
              Patches.at(handler() + ".port", Json.of(other.get())),
              reachable.isEmpty() ? "The container declares port " + other.get() + "." : listens));
    }
    return Optional.of(
            new Remedy(
                JsonObject.of(
                    "failureThreshold", Json.of(Math.max(30, 3L * probe.failureThreshold()))),
                "If it is only slow to start, the fix gives it the time."))
        .filter(_ -> kind != ProbeKind.READINESS);
  }

  /// The sockets of a pod on its machine's network would be anyone's.
  private List<Dock> listening() {
    return patient.pod().spec().hostNetwork()
        ? List.of()
        : Sight.ifSeen(() -> patient.sight().ask(patient.pod(), new SocketsProbe()))
            .orElse(List.of())
            .stream()
            .filter(Dock::isTcp)
            .toList();
  }

  private boolean declares(Dock dock) {
    return part.spec().ports().stream().anyMatch(each -> each.containerPort() == dock.port());
  }

  private boolean isDeclared() {
    return part.spec().ports().stream()
        .anyMatch(
            each ->
                Json.of(each.containerPort()).equals(port())
                    || Json.of(each.name()).equals(port()));
  }

  private boolean says(String pattern) {
    return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher(answer).find();
  }

  private String handler() {
    return Stream.of("httpGet", "grpc", "tcpSocket")
        .filter(kind.of(part).json()::has)
        .findFirst()
        .orElse("exec");
  }

  private @Nullable Json port() {
    return kind.of(part).json().object(handler()).get("port");
  }

  private String describe() {
    Probe probe = kind.of(part);
    return switch (handler()) {
      case "httpGet" -> "GET " + probe.httpGetOrEmpty().path() + " on port " + port();
      case "grpc" -> "gRPC on port " + port();
      case "tcpSocket" -> "TCP port " + port();
      default -> Shell.command(probe.execOrEmpty().command());
    };
  }
}
