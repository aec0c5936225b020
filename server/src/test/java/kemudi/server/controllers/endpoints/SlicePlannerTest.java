package kemudi.server.controllers.endpoints;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointPort;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.net.ClusterNetwork;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlicePlannerTest {
  private static final ObjectMeta METADATA = ObjectMeta.EMPTY.putInLabels("app", "web");

  private final List<EndpointSlice> existing =
      IntStream.range(0, 3)
          .mapToObj(
              i ->
                  SlicePlanner.plan(METADATA, backends(0, 250, 80), List.of())
                      .write()
                      .get(i)
                      .editMetadata(metadata -> metadata.withName("s" + i)))
          .toList();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      nothing changed                 | 0   | 250 | 80 | [] []
      one more goes where there is room | 0 | 251 | 80 | [s2=51] []
      one less rewrites its own slice | 1   | 250 | 80 | [s0=99] []
      many more need a new slice      | 0   | 310 | 80 | [s2=100, =10] []
      an emptied slice is deleted     | 100 | 250 | 80 | [] [s0]
      other ports reuse the slices    | 0   | 150 | 81 | [s0=100, s1=50] [s2]
      none leaves one empty slice     | 0   | 0   | 80 | [s0=0] [s1, s2]
      """)
  void writesAsLittleAsItCan(String name, int from, int to, int port, String writes) {
    SlicePlanner.Plan plan = SlicePlanner.plan(METADATA, backends(from, to, port), existing);
    assertThat(
            plan.write().stream()
                    .map(slice -> slice.name() + "=" + slice.endpoints().size())
                    .toList()
                + " "
                + plan.delete().stream().map(EndpointSlice::name).toList())
        .as(name)
        .isEqualTo(writes);
  }

  private static List<Backends> backends(int from, int to, int port) {
    return List.of(
        new Backends(
            "IPv4",
            List.of(EndpointPort.EMPTY.withPort(port)),
            IntStream.range(from, to)
                .mapToObj(
                    i ->
                        Endpoint.EMPTY.addToAddresses(
                            ClusterNetwork.DEFAULT.pods().address(i).toString()))
                .toList()));
  }
}
