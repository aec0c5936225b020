package kemudi.app.doctor.nodes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.probe.HostProbe;
import kemudi.model.probe.HostProbe.Certificate;
import kemudi.model.probe.HostProbe.Disk;
import kemudi.server.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class NodeChecksTest {
  private static final Instant NOW = Instant.parse("2026-06-01T00:00:00Z");
  private static final long GIB = 1L << 30;

  private static Vitals vitals(List<Disk> disks, List<Certificate> certificates, long flows) {
    HostProbe.Facts facts = new HostProbe.Facts(NOW, disks, List.of(), certificates, flows, 1000);
    return new Vitals("a", new HostProbe().read(HostProbe.answer(facts)));
  }

  private static Verdict disk(long free, long total, boolean writable) {
    return vitals(
            List.of(new Disk("/data", free, total, writable), new Disk("/log", free, total, true)),
            List.of(),
            0)
        .disks();
  }

  private static Verdict certificate(int daysAgo, int daysLeft) {
    Certificate dated =
        new Certificate(
            "it", NOW.minus(Duration.ofDays(daysAgo)), NOW.plus(Duration.ofDays(daysLeft)));
    return vitals(List.of(), List.of(dated), 0).certificates();
  }

  static List<Arguments> rows() {
    return List.of(
        Arguments.of("a large disk at 99%", disk(10 * GIB, 1000 * GIB, true), ""),
        Arguments.of("a small disk at 50%", disk(GIB, 2 * GIB, true), ""),
        Arguments.of("a small disk at 97%", disk(GIB / 4, 8 * GIB, true), "disk-full"),
        Arguments.of("a disk gone read-only", disk(GIB, 2 * GIB, false), "disk-read-only"),
        Arguments.of("due, with months left", certificate(250, 115), ""),
        Arguments.of("short-lived", certificate(1, 1), ""),
        Arguments.of("not renewed", certificate(355, 10), "certificate-expiring"),
        Arguments.of("expired", certificate(400, -35), "certificate-expiring"),
        Arguments.of("from the future", certificate(-2, 367), "clock-wrong"),
        Arguments.of("busy", vitals(List.of(), List.of(), 800).connections(), ""),
        Arguments.of(
            "too busy", vitals(List.of(), List.of(), 990).connections(), "conntrack-full"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("rows")
  void vitalsAreJudged(String name, Verdict verdict, String code) {
    assertThat(findings(verdict).stream().map(found -> found.code().text()).collect(joining(",")))
        .as(name)
        .isEqualTo(code);
  }

  private static List<Finding> findings(Verdict verdict) {
    return verdict instanceof Verdict.Broken(var findings) ? findings : List.of();
  }

  @Test
  void whatANodeReportsIsJudgedAndACordonIsNoFault() {
    try (TestServer server = TestServer.api();
        Sight sight = new Sight(server.client(), () -> server.timers().instant().plusSeconds(60))) {
      node(server, "a", "10.0.0.1", "{unschedulable: true, podCIDR: 10.244.0.0/24}", "False");
      node(server, "b", "10.0.0.2", "{podCIDR: 10.244.1.0/24}", "True");
      node(server, "c", "10.0.0.2", "{podCIDR: 10.244.2.0/24}", "False");
      node(server, "d", "10.0.0.4", "{}", "False");
      List<Trail> trails =
          Stream.of("a", "b", "c", "d")
              .map(
                  name ->
                      sight.walk(
                          name,
                          List.of(new AddressCheck(sight, name), new PressureCheck(sight, name))))
              .toList();

      assertThat(new Diagnosis(trails).causes())
          .extracting(found -> found.object() + " " + found.code().text())
          .containsExactly(
              "node/b node-address-shared", "node/b node-pressure", "node/d node-without-range");
    }
  }

  private static void node(
      TestServer server, String name, String address, String spec, String pressed) {
    server.create(
        Node.TYPE,
        """
        metadata: {name: %s}
        spec: %s
        status:
          addresses: [{type: InternalIP, address: %s}]
          conditions: [{type: Ready, status: "True"}, {type: DiskPressure, status: "%s"}]
        """
            .formatted(name, spec, address, pressed));
  }
}
