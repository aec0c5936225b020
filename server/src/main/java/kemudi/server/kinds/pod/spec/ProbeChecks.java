package kemudi.server.kinds.pod.spec;

import java.util.List;
import java.util.regex.Pattern;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ExecAction;
import kemudi.model.api.core.GRPCAction;
import kemudi.model.api.core.HTTPGetAction;
import kemudi.model.api.core.HTTPHeader;
import kemudi.model.api.core.Probe;
import kemudi.model.api.core.SleepAction;
import kemudi.model.api.core.TCPSocketAction;
import kemudi.model.json.JsonObject;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.PortChecks;

/// Checks a container's probes and lifecycle hooks, which are made of the same actions.
final class ProbeChecks {
  private static final List<String> ACTIONS =
      List.of("exec", "httpGet", "tcpSocket", "grpc", "sleep");
  private static final Pattern HEADER = Pattern.compile("[-A-Za-z0-9]+");

  private ProbeChecks() {}

  /// `grace` is the pod's termination grace period, which a hook may not sleep past.
  static void validate(Container container, long grace, FieldErrors errors) {
    JsonObject hooks = container.lifecycleOrEmpty().json();
    for (String hook : List.of("postStart", "preStop")) {
      if (hooks.has(hook)) {
        action(hooks.object(hook), grace, errors.at("lifecycle", hook));
      }
    }
    for (String field : List.of("livenessProbe", "readinessProbe", "startupProbe")) {
      if (container.json().has(field)) {
        probe(
            new Probe(container.json().object(field)),
            field.equals("readinessProbe"),
            errors.at(field));
      }
    }
  }

  private static void probe(Probe probe, boolean readiness, FieldErrors errors) {
    action(probe.json(), 0, errors);
    for (String field :
        List.of(
            "initialDelaySeconds",
            "timeoutSeconds",
            "periodSeconds",
            "successThreshold",
            "failureThreshold")) {
      errors.at(field).requireNonNegative(probe.json().integer(field));
    }
    Long grace = probe.terminationGracePeriodSeconds();
    errors
        .at("terminationGracePeriodSeconds")
        .require(grace == null || grace > 0, grace, "must be greater than 0");
    if (readiness) {
      errors
          .at("terminationGracePeriodSeconds")
          .require(grace == null, grace, "must not be set for readinessProbes");
    } else {
      errors
          .at("successThreshold")
          .require(probe.successThreshold() == 1, probe.successThreshold(), "must be 1");
    }
  }

  private static void action(JsonObject handler, long grace, FieldErrors errors) {
    List<String> types = ACTIONS.stream().filter(handler::has).toList();
    if (types.isEmpty()) {
      errors.required("must specify a handler type");
      return;
    }
    JsonObject action = handler.object(types.getFirst());
    FieldErrors at = errors.at(types.getFirst());
    switch (types.getFirst()) {
      case "exec" -> {
        if (new ExecAction(action).command().isEmpty()) {
          at.at("command").required("");
        }
      }
      case "httpGet" -> request(new HTTPGetAction(action), at);
      case "tcpSocket" ->
          PortChecks.numberOrName(new TCPSocketAction(action).port(), at.at("port"));
      case "grpc" -> PortChecks.number(new GRPCAction(action).port(), at.at("port"));
      default -> {
        long seconds = new SleepAction(action).seconds();
        at.require(
            seconds >= 0 && seconds <= grace,
            seconds,
            "must be non-negative and less than terminationGracePeriodSeconds (" + grace + ")");
      }
    }
    types.stream()
        .skip(1)
        .forEach(other -> errors.at(other).forbidden("may not specify more than 1 handler type"));
  }

  private static void request(HTTPGetAction get, FieldErrors errors) {
    PortChecks.numberOrName(get.port(), errors.at("port"));
    errors.at("scheme").requireOneOf(get.scheme(), "HTTP", "HTTPS");
    for (HTTPHeader header : get.httpHeaders()) {
      errors
          .at("httpHeaders")
          .require(
              HEADER.matcher(header.name()).matches(),
              header.name(),
              "a valid HTTP header must consist of alphanumeric characters or '-' (e.g. 'X-Header-Name', regex used for validation is '[-A-Za-z0-9]+')");
    }
  }
}
