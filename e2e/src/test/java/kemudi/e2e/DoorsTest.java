package kemudi.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Trio;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Tries each row of `doors.txt`.
@ExtendWith(Clusters.class)
class DoorsTest {
  private static final String CERTIFICATE = "/run/doors-node.pem";

  @Test
  void eachCallerGetsWhatTheTableSays(Trio trio) throws IOException {
    Host worker = trio.workers().getFirst();
    Kubectl team = trio.kubectl().inNewNamespace();
    Kubectl elsewhere = trio.kubectl().inNewNamespace();
    try {
      List<List<String>> logins = prepare(trio, team, elsewhere);
      List<JsonObject> ports = ports(worker);
      Map<String, String> names =
          Map.of(
              "SERVER", trio.server().address(),
              "WORKER", worker.address(),
              "NS", team.namespace(),
              "DIGEST", "sha256:" + "0".repeat(64),
              "PULLS", pullPort(ports));
      List<List<String>> rows = rows(names);

      List<String> wrong = new ArrayList<>();
      for (boolean local : List.of(false, true)) {
        List<List<String>> these =
            rows.stream().filter(row -> row.get(1).contains("//localhost") == local).toList();
        for (int caller = 0; caller < logins.size(); caller++) {
          List<String> codes = call(local ? worker : trio.outside(), logins.get(caller), these);
          for (int i = 0; i < these.size(); i++) {
            if (!codes.get(i).matches(these.get(i).get(2 + caller).replace('x', '.'))) {
              wrong.add(these.get(i) + ": caller " + (caller + 1) + " got " + codes.get(i));
            }
          }
        }
      }
      assertThat(String.join("\n", wrong)).isEmpty();

      List<Long> tried = rows.stream().map(row -> (long) URI.create(row.get(1)).getPort()).toList();
      assertThat(Stream.concat(ports.stream(), ports(trio.server()).stream()))
          .as("the daemon's ports that have no row")
          .noneMatch(
              port -> port.string("use").equals("kemudi") && !tried.contains(port.integer("port")));
    } finally {
      team.run("delete", "namespace", team.namespace(), elsewhere.namespace(), "--wait=false");
    }
  }

  /// Returns curl's options for each of the table's callers.
  private static List<List<String>> prepare(Trio trio, Kubectl team, Kubectl elsewhere) {
    trio.server()
        .crane("copy", Cluster.BUSYBOX, "localhost:5000/" + team.namespace() + "/web:1")
        .output();
    String onWorker =
        "--overrides={\"spec\": {\"nodeName\": \"host2\", \"terminationGracePeriodSeconds\": 0}}";
    List<Kubectl> both = List.of(team, elsewhere);
    both.forEach(
        kubectl ->
            kubectl.run("run", "p", "--image=" + Cluster.BUSYBOX, onWorker, "--", "sleep", "600"));
    team.apply(
        """
        apiVersion: build.openshift.io/v1
        kind: BuildConfig
        metadata: {name: b}
        spec:
          source: {dockerfile: FROM scratch}
          strategy: {dockerStrategy: {}}
          triggers: [{type: Generic, generic: {secret: unguessed}}]
        """);
    team.run("create", "serviceaccount", "viewer");
    team.run(
        "create",
        "rolebinding",
        "v",
        "--clusterrole=view",
        "--serviceaccount=" + team.namespace() + ":viewer");
    both.forEach(
        kubectl -> kubectl.run("wait", "--for=condition=Ready", "pod/p", "--timeout=120s"));

    JsonObject membership =
        JsonReader.readObject(trio.workers().getLast().read("/var/lib/kemudi/pki/membership.json"));
    String pem = membership.object("grant").string("client") + membership.string("key");
    List.of(trio.outside(), trio.workers().getFirst())
        .forEach(host -> host.write(CERTIFICATE, pem));
    return List.of(
        List.of(),
        bearer(
            elsewhere
                .exec("p", "cat", "/var/run/secrets/kubernetes.io/serviceaccount/token")
                .output()),
        bearer(team.run("create", "token", "viewer")),
        List.of("--cert", CERTIFICATE));
  }

  private static List<String> bearer(String token) {
    return List.of("-H", "Authorization: Bearer " + token);
  }

  private static List<JsonObject> ports(Host host) {
    return JsonReader.readObject(host.kemudi("status", "-o", "json").output())
        .array("ports")
        .objects();
  }

  private static String pullPort(List<JsonObject> ports) {
    List<JsonObject> found =
        ports.stream().filter(port -> port.string("use").equals("the runtime's pulls")).toList();
    assertThat(found).as("the daemon's ports on loopback").hasSize(1);
    return Long.toString(found.getFirst().integer("port"));
  }

  private static List<List<String>> rows(Map<String, String> names) throws IOException {
    try (InputStream in = DoorsTest.class.getResourceAsStream("doors.txt")) {
      return Pattern.compile(String.join("|", names.keySet()))
          .matcher(new String(in.readAllBytes(), UTF_8))
          .replaceAll(name -> names.get(name.group()))
          .lines()
          .filter(line -> line.matches("[A-Z].*"))
          .map(line -> List.of(line.split(" +")))
          .toList();
    }
  }

  /// The status of each row, or 000 where nothing answers.
  private static List<String> call(Host from, List<String> login, List<List<String>> rows) {
    List<String> words = new ArrayList<>(List.of("curl"));
    for (List<String> row : rows) {
      words.addAll(
          List.of(
              "-sk",
              "--path-as-is",
              "--noproxy",
              "*",
              "--connect-timeout",
              row.get(2).equals("000") ? "1" : "30"));
      words.addAll(
          List.of("-o", "/dev/null", "-w", "%{http_code}\\n", "-X", row.get(0), row.get(1)));
      if (row.get(0).startsWith("P")) {
        words.addAll(List.of("-H", "Content-Type: application/json", "-d", "{}"));
      }
      words.addAll(login);
      words.add("--next");
    }
    words.removeLast();
    List<String> codes = from.run(words.toArray(String[]::new)).out().lines().toList();
    assertThat(codes).hasSameSizeAs(rows);
    return codes;
  }
}
