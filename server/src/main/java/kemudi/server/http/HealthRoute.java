package kemudi.server.http;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.Kubernetes;
import kemudi.server.auth.User;

/// Answers `/version` and the health checks. `/livez` asks only whether the process answers, since
/// a restart would mend none of what `/readyz` and `/healthz` also check.
public final class HealthRoute implements Route {
  /// The Kubernetes release whose API this is.
  public static final String KUBERNETES_VERSION = Kubernetes.VERSION;

  /// One condition of readiness. Its test throws a [Problem] that says what is wrong.
  public record Check(String name, Runnable test) {}

  private static final Set<String> PAGES = Set.of("version", "healthz", "livez", "readyz");
  private static final Check PING = new Check("ping", () -> {});

  private final List<Check> readiness;

  public HealthRoute(List<Check> readiness) {
    this.readiness = Stream.concat(Stream.of(PING), readiness.stream()).toList();
  }

  /// These are answered also on a server that is cut off from the others.
  static boolean isPage(Target target) {
    return !target.segments().isEmpty() && PAGES.contains(target.segments().getFirst());
  }

  @Override
  public boolean answer(Exchange exchange, Target target, User user) {
    List<String> path = target.segments();
    if (path.equals(List.of("version"))) {
      Replies.json(exchange, 200, version());
      return true;
    }
    if (path.isEmpty()
        || path.size() > 2
        || !Set.of("healthz", "livez", "readyz").contains(path.getFirst())) {
      return false;
    }
    List<Check> checks =
        (path.getFirst().equals("livez") ? List.of(PING) : readiness)
            .stream()
                .filter(check -> path.size() == 1 || check.name().equals(path.getLast()))
                .toList();
    if (!checks.isEmpty()) {
      report(exchange, path.getFirst(), checks, user);
    }
    return !checks.isEmpty();
  }

  private static void report(Exchange exchange, String page, List<Check> checks, User user) {
    List<String> excluded = exchange.parameters().getOrDefault("exclude", List.of());
    StringBuilder lines = new StringBuilder();
    boolean passed = true;
    for (Check check : checks) {
      try {
        if (excluded.contains(check.name())) {
          lines.append("[+]" + check.name() + " excluded: ok\n");
        } else {
          check.test().run();
          lines.append("[+]" + check.name() + " ok\n");
        }
      } catch (Problem e) {
        passed = false;
        // A reason names paths and addresses, which are not for strangers.
        String why = user.equals(User.ANONYMOUS) ? "reason withheld" : e.getMessage();
        lines.append("[-]" + check.name() + " failed: " + why + "\n");
      }
    }
    if (passed && !exchange.parameters().containsKey("verbose")) {
      Replies.text(exchange, 200, "ok");
    } else {
      Replies.text(
          exchange,
          passed ? 200 : 500,
          lines + page + " check " + (passed ? "passed" : "failed") + "\n");
    }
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
