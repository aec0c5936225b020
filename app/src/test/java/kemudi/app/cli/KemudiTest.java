package kemudi.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import kemudi.app.machine.ConfigFile;
import kemudi.model.host.Layout;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KemudiTest {
  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String... words) {
    return Kemudi.run(
        Layout.under(folder),
        new Terminal(new PrintWriter(out, true), new PrintWriter(err, true), _ -> Optional.empty()),
        words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      stauts | Did you mean status?
      up --dmeo | does not know "--dmeo"
      up --node-ip 10.0.0 | "10.0.0" is not an IPv4 address
      up --node-name | Missing required parameter
      up --store mysql | but was 'mysql'
      up --public-address https://a.test | neither a host name nor an IPv4 address
      up --config /no/such/file | Cannot read /no/such/file: no such file or folder
      token --ttl 0s | not a length of time
      token --ttl soon | not a length of time
      join | Missing required parameter
      join abcdef.0123456789abcdef | is not a kemudi join token
      config | takes `list`, `get NAME` or `set NAME VALUE`
      config get colour | There is no setting "colour"
      config set service-node-port-range many | Cannot set service-node-port-range
      config set pull-authorities -----BEGIN | Cannot set pull-authorities
      config set public-address 10.0.0.256 | neither a host name nor an IPv4 address
      config set snapshot-every often | not a length of time
      backup /no/such/folder/b.tar.gz | There is no folder /no/such/folder
      backup /tmp | is not the name of a file
      restore /no/such/file | There is no file /no/such/file
      status -o xml | but was 'xml'
      kubeconfig --user system:node:a | cannot name a user
      """)
  void aMistakeGivesOneLineAndChangesNothing(String command, String expected) {
    assertThat(run(command.split(" ", -1))).isNotZero();
    assertThat(err.toString()).startsWith("kemudi: ").contains(expected).hasLineCount(1);
    assertThat(out.toString()).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void noCommandShowsThemAll() {
    assertThat(run()).isZero();
    assertThat(out.toString())
        .contains(
            "up ", "status ", "kubeconfig ", "stop ", "down ", "reset ", "version ", "Start here");
  }

  @Test
  void theExampleInTheHelpIsAValidConfig() throws IOException {
    assertThat(run("help", "up")).isZero();
    Path file =
        Files.writeString(
            folder.resolve("c.yaml"),
            out.toString().substring(out.toString().indexOf("  podRange")));
    assertThat(ConfigFile.read(file).node().labels()).containsEntry("disk", "ssd");
  }

  @Test
  void theExampleForAWorkerIsAValidConfig() {
    assertThat(ConfigFile.read(Path.of("../examples/join-a-node/worker.yaml")).node().labels())
        .containsEntry("disk", "ssd");
  }

  @Test
  void versionNeedsNoCluster() {
    assertThat(run("version", "-o", "json")).isZero();
    assertThat(JsonReader.readObject(out.toString()).string("kubernetes")).isEqualTo("1.34");
  }
}
