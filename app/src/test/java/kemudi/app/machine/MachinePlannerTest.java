package kemudi.app.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.host.Layout;
import kemudi.model.json.YamlReader;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.value.Quantity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachinePlannerTest {
  private static Request request(boolean noNode, String name, String config) {
    return new Request(
        noNode,
        Optional.ofNullable(name),
        Optional.empty(),
        Optional.empty(),
        ConfigFile.fromJson(YamlReader.readObject(config)));
  }

  private static Machine first(String config, String... routes) {
    return MachinePlanner.first(
        request(false, null, config),
        Layout.SYSTEM,
        "Box.Example",
        Stream.of(routes).map(Cidr::parse).toList());
  }

  @Test
  void takesTheDefaultsAndTheHostName() {
    assertThat(first("{}", "192.168.1.0/24"))
        .isEqualTo(
            new Machine(
                Role.SERVER,
                "box.example",
                Layout.SYSTEM,
                ClusterNetwork.DEFAULT,
                Optional.empty(),
                NodeChoices.NONE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {} | 10.244.7.0/24 | 10.245.0.0/16 | 10.96.0.0/16
      {} | 10.96.0.10/32 | 10.244.0.0/16 | 10.97.0.0/16
      {} | 10.0.0.0/8 | 172.28.0.0/16 | 172.29.0.0/16
      serviceRange: 10.244.0.0/20 | 192.168.0.0/16 | 10.245.0.0/16 | 10.244.0.0/20
      """)
  void avoidsRangesInUse(String config, String route, String pods, String services) {
    assertThat(first(config, route).network())
        .isEqualTo(new ClusterNetwork(Cidr.parse(pods), Cidr.parse(services), "cluster.local"));
  }

  @Test
  void refusesWhatCannotWork() {
    assertThatThrownBy(() -> first("podRange: 10.1.0.0/16", "10.1.2.0/24"))
        .hasMessageContaining("overlaps 10.1.2.0/24");
    assertThatThrownBy(() -> first("{podRange: 10.1.0.0/16, serviceRange: 10.1.0.0/20}"))
        .hasMessageContaining("overlaps 10.1.0.0/16");
    assertThatThrownBy(
            () ->
                MachinePlanner.first(
                    request(false, null, "{}"), Layout.SYSTEM, "my_box", List.of()))
        .hasMessageContaining("--node-name");
    assertThatThrownBy(
            () ->
                MachinePlanner.first(
                    request(true, null, "labels: {a: b}"), Layout.SYSTEM, "box", List.of()))
        .hasMessageContaining("--no-node");
  }

  @Test
  void aLaterStartKeepsWhatWasChosenAndRefusesToChangeIt() {
    String config = "{podRange: 10.1.0.0/16, labels: {a: b}, reserved: {cpu: 1}}";
    Machine known = first(config);
    assertThat(MachinePlanner.again(request(false, null, "{}"), known)).isEqualTo(known);
    assertThat(MachinePlanner.again(request(false, "box.example", config), known)).isEqualTo(known);
    assertThat(
            MachinePlanner.again(request(false, null, "reserved: {cpu: 2}"), known)
                .node()
                .reserved())
        .containsEntry("cpu", Quantity.of(2));
    for (Request change :
        List.of(
            request(true, null, "{}"),
            request(false, "other", "{}"),
            request(false, null, "podRange: 10.2.0.0/16"),
            request(false, null, "labels: {a: c}"),
            request(false, null, "runtimeSocket: /run/x"))) {
      assertThatThrownBy(() -> MachinePlanner.again(change, known))
          .hasMessageContaining("first start");
    }
  }
}
