package kemudi.server.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kemudi.model.json.JsonObject;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BuiltInKindsTest {
  @AutoClose private static final TestServer server = TestServer.api();

  @Test
  void discoveryListsEveryResourceOfKubernetes() throws IOException {
    List<String> wanted =
        Files.readAllLines(Path.of("../codegen/src/main/resources/kinds.txt")).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(line -> line.split(" +", -1))
            .filter(words -> !words[2].equals("-") && !words[0].contains("openshift.io"))
            .map(words -> words[0] + " " + words[2])
            .toList();
    List<String> listed =
        wanted.stream()
            .map(each -> each.substring(0, each.indexOf(' ')))
            .distinct()
            .flatMap(
                version ->
                    get(version.equals("v1") ? "/api/v1" : "/apis/" + version)
                        .array("resources")
                        .objects()
                        .stream()
                        .map(resource -> version + " " + resource.string("name")))
            .toList();
    assertThat(wanted).hasSizeGreaterThan(60);
    assertThat(listed).containsAll(wanted);
  }

  @Test
  void groupsComeInUpstreamsOrder() {
    assertThat(get("/apis").array("groups").objects())
        .extracting(group -> group.string("name"))
        .startsWith("apiregistration.k8s.io", "apps", "events.k8s.io")
        .containsSubsequence(
            "autoscaling",
            "batch",
            "policy",
            "storage.k8s.io",
            "coordination.k8s.io",
            "flowcontrol.apiserver.k8s.io");
  }

  private static JsonObject get(String path) {
    return server.call("GET", path, null).json();
  }
}
