package kemudi.node.pods.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.node.pods.Manifests;
import kemudi.node.runtime.Instance;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogsTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:04Z");
  private static final String LOG =
      """
      2030-01-01T00:00:01.5Z stdout F one
      2030-01-01T01:00:02+01:00 stderr P tw
      2030-01-01T00:00:02.1Z stderr F o
      torn
      2030-01-01T00:00:03Z stdout F\s
      2030-01-01T00:00:04Z stdout F four
      2030-01-01T00:00:05Z stdout F unfinis""";

  @TempDir Path root;

  private static LogQuery query(String text) {
    return LogQuery.parse(
        Stream.of(text.split("&", -1))
            .map(pair -> pair.split("=", -1))
            .collect(Collectors.toMap(pair -> pair[0], pair -> List.of(pair[1]))),
        NOW);
  }

  @ParameterizedTest
  @CsvSource({
    "follow=false, one/two//four/",
    "tailLines=2, /four/",
    "tailLines=0, ''",
    "tailLines=99, one/two//four/",
    "limitBytes=5, one/t",
    "sinceSeconds=1, /four/",
    "sinceTime=2030-01-01T00:00:02Z, two//four/",
    "timestamps=true&limitBytes=70, 2030-01-01T00:00:01.500000000Z one/2030-01-01T00:00:02.000000000Z two/"
  })
  void reads(String query, String expected) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new LogReader(Files.writeString(root.resolve("0.log"), LOG), query(query), out)
        .copy(() -> false);
    assertThat(out.toString(UTF_8).replace('\n', '/')).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tailLines=-1",
        "limitBytes=0",
        "sinceTime=noon",
        "sinceSeconds=1&sinceTime=2030-01-01T00:00:02Z",
        "stream=Stderr"
      })
  void refuses(String query) {
    assertThatThrownBy(() -> query(query))
        .isInstanceOf(ApiException.class)
        .hasMessageContaining(query.replaceFirst("=.*", ""));
  }

  @Test
  void followsAcrossARotationUntilTheContainerEnds() throws Exception {
    Path file = Files.writeString(root.resolve("0.log"), "t stdout F a\n");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    AtomicBoolean runs = new AtomicBoolean(true);
    try (ExecutorService thread = Executors.newVirtualThreadPerTaskExecutor()) {
      var copying =
          thread.submit(
              () -> {
                new LogReader(file, query("follow=true"), out).copy(runs::get);
                return out.toString(UTF_8);
              });
      Awaitility.await().until(() -> out.size() > 0);
      Files.writeString(
          Files.move(file, root.resolve("old")), "t stdout F b\n", StandardOpenOption.APPEND);
      Files.writeString(file, "t stdout F c\n");
      runs.set(false);
      assertThat(copying.get()).isEqualTo("a\nb\nc\n");
    }
  }

  @Test
  void keepsFiveFilesOfARun() throws IOException {
    LogFiles files = new LogFiles(root);
    Pod pod = Manifests.pod("{}");
    Instance run =
        new Instance(
            "id",
            "box",
            "a",
            0,
            Instance.State.RUNNING,
            Optional.empty(),
            Optional.empty(),
            "",
            "",
            Map.of());
    files.prepare(pod, "a", 0, "id");
    AtomicInteger reopened = new AtomicInteger();
    for (int round = 0; round < 7; round++) {
      Files.write(files.file(pod, run), new byte[round < 6 ? (int) LogFiles.ROTATE_AT : 1]);
      files.rotate(pod, run, NOW.plusSeconds(round), reopened::incrementAndGet);
    }
    assertThat(reopened).hasValue(6);
    assertThat(root.resolve("pods/shop_web_uid-web/a").toFile().list())
        .hasSize(5)
        .contains("0.log", "0.log.20300101-000009");
    assertThat(root.resolve("containers/web_shop_a-id.log")).hasSize(1);
  }
}
