package kemudi.app.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Taint;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Cidr;
import kemudi.model.value.Quantity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigFileTest {
  private static final String WHOLE =
      """
      podRange: 10.50.0.0/16
      serviceRange: 10.60.0.0/20
      clusterDomain: home.test
      labels: {disk: ssd}
      taints: ["a=b:NoSchedule", {key: c, effect: NoExecute}]
      reserved: {cpu: 1, memory: 1Gi}
      runtimeSocket: unix:///run/crio.sock
      settings: {registry: other}
      """;

  @TempDir Path folder;

  private Config read(byte[] bytes) throws IOException {
    return ConfigFile.read(Files.write(folder.resolve("config.yaml"), bytes));
  }

  private Config read(String text) throws IOException {
    return read(text.getBytes(UTF_8));
  }

  @Test
  void readsEverySetting() throws IOException {
    assertThat(read(WHOLE))
        .isEqualTo(
            new Config(
                Cidr.tryParse("10.50.0.0/16"),
                Cidr.tryParse("10.60.0.0/20"),
                Optional.of("home.test"),
                new NodeChoices(
                    Map.of("disk", "ssd"),
                    List.of(
                        Taint.EMPTY.withKey("a").withValue("b").withEffect("NoSchedule"),
                        Taint.EMPTY.withKey("c").withEffect("NoExecute")),
                    Map.of("cpu", Quantity.of(1), "memory", Quantity.parse("1Gi")),
                    Optional.of(Path.of("/run/crio.sock"))),
                Map.of("registry", "other")));
  }

  @Test
  void readsFilesAsPeopleSaveThem() throws IOException {
    String windows = "---\r\n" + WHOLE.replace("\n", "\r\n");
    assertThat(read("\uFEFF" + windows)).isEqualTo(read(WHOLE));
    assertThat(read(windows.getBytes(java.nio.charset.StandardCharsets.UTF_16)))
        .isEqualTo(read(WHOLE));
    assertThat(read("# nothing yet\n")).isEqualTo(Config.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      podCIDR: 10.0.0.0/16 | podCIDR is no setting (there are podRange,
      {labels: {a: b, a: c}} | labels.a is given twice
      podRange: 10.0.0.0/25 | not an IPv4 range of /8 to /24
      podRange: 10.0.0.1/16 | does not start at its first address
      podRange: 127.0.0.0/16 | cannot be routed
      serviceRange: | serviceRange: the value is missing
      labels: {gpu: yes} | labels.gpu: put the value in quotes
      labels: [a] | labels: expected lines
      labels: {"a b": c} | "a b" is not valid
      taints: [a=b] | taints[0]: a=b is not key[=value]:EFFECT
      taints: [{key: a, effect: NoSchedule, valeu: b}] | valeu
      reserved: {gpu: 1} | only cpu, memory, ephemeral-storage
      reserved: {cpu: -1} | is negative
      runtimeSocket: crio.sock | not a whole path
      settings: {regitsry: other} | settings.regitsry: there is no such cluster setting
      settings: {registry: mine} | settings.registry:
      [a] | array
      a: [ | invalid YAML
      {a: 1, b: 2} | ; b is no setting
      """)
  void refuses(String text, String why) {
    assertThatThrownBy(() -> read(text)).isInstanceOf(Problem.class).hasMessageContaining(why);
  }

  @Test
  void refusesAFileWithoutEnd() {
    assertThatThrownBy(() -> ConfigFile.read(Path.of("/dev/zero"))).hasMessageContaining("1 MiB");
  }
}
