package kemudi.server.http;

import java.util.Set;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Kubernetes;
import kemudi.server.auth.User;

/// Answers `/version` and the health checks. The port opens last, so whoever gets an answer has a
/// server that is ready.
public final class HealthRoute implements Route {
  /// The Kubernetes release whose API this is.
  public static final String KUBERNETES_VERSION = Kubernetes.VERSION;

  private static final Set<String> CHECKS =
      Set.of("/healthz", "/livez", "/readyz", "/healthz/ping", "/livez/ping", "/readyz/ping");

  @Override
  public boolean answer(Exchange exchange, Target target, User user) {
    if (CHECKS.contains(target.path())) {
      Replies.text(exchange, 200, "ok");
    } else if (target.path().equals("/version")) {
      Replies.json(exchange, 200, version());
    } else {
      return false;
    }
    return true;
  }

  private static JsonObject version() {
    String architecture = System.getProperty("os.arch", "").replace("aarch64", "arm64");
    return JsonObject.of("major", "1")
        .with("minor", "34")
        .with("emulationMajor", "1")
        .with("emulationMinor", "34")
        .with("gitVersion", KUBERNETES_VERSION)
        .with("gitCommit", "")
        .with("gitTreeState", "")
        .with("buildDate", "")
        .with("goVersion", "")
        .with("compiler", "java" + Runtime.version().feature())
        .with("platform", "linux/" + architecture);
  }
}
