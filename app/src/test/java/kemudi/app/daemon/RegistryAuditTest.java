package kemudi.app.daemon;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import kemudi.model.host.Layout;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.JsonReader;
import kemudi.model.pki.Subject;
import kemudi.node.registry.api.Visit;
import kemudi.server.auth.User;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryAuditTest {
  private static final String TAG = "/v2/app/manifests/1";

  @TempDir Path folder;

  @Test
  void pushesDeletionsAndRefusalsAreRecordedInTheCallersName() throws IOException {
    try (ServerWithImages server = new ServerWithImages(folder)) {
      Subject worker = Subject.of("system:node:b", "system:nodes");
      call(server, worker, HttpMethod.GET, relayed(""));
      call(server, worker, HttpMethod.DELETE, relayed("Bearer hunter2"));
      server.push("app", "1");
      call(server, Subject.of("ana", User.MASTERS), HttpMethod.GET, Map.of());
      call(server, Subject.of("eve"), HttpMethod.DELETE, Map.of());
      call(server, Subject.of("ana", User.MASTERS), HttpMethod.DELETE, Map.of());

      eventually(
          () -> {
            assertThat(lines("audit.log"))
                .containsExactlyInAnyOrder(
                    "admin put " + TAG + " 201",
                    "eve delete " + TAG + " 403",
                    "ana delete " + TAG + " 202");
            assertThat(lines("audit-strangers.log"))
                .containsExactly("system:anonymous delete " + TAG + " 401");
          });
    }
  }

  private static Map<String, String> relayed(String login) {
    return new Visit(Visit.Entrance.NETWORK, login, "Bearer").headers();
  }

  private static void call(
      ServerWithImages server, Subject who, HttpMethod method, Map<String, String> headers)
      throws IOException {
    URI url = URI.create("https://127.0.0.1:" + server.plane.port() + TAG);
    try (HttpCaller http = HttpCaller.secure(server.vertx, server.plane.authority().client(who))) {
      http.call(method, url, headers, null, Duration.ofMinutes(1)).body().close();
    }
  }

  private List<String> lines(String name) throws IOException {
    Path file = Layout.under(folder).logs().resolve(name);
    String text = Files.exists(file) ? Files.readString(file) : "";
    assertThat(text).doesNotContain("hunter2");
    return text.lines()
        .map(JsonReader::readObject)
        .map(
            event ->
                "%s %s %s %d"
                    .formatted(
                        event.object("user").string("username"),
                        event.string("verb"),
                        event.string("requestURI"),
                        event.object("responseStatus").integer("code")))
        .toList();
  }
}
