package kemudi.server.controllers.expiry;

import static kemudi.server.controllers.Samples.key;
import static kemudi.server.controllers.Samples.pod;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.Pod;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ExpiryTest {
  @AutoClose final TestCluster cluster = new TestCluster();

  @Test
  void anEventLivesForAnHourAfterItLastHappened() {
    Instant start = cluster.server.timers().instant();
    Map.of(
            "once",
            start,
            "repeated",
            start.plusSeconds(3500),
            "misdated",
            start.plus(Duration.ofDays(900)))
        .forEach(
            (name, last) ->
                cluster.client.create(
                    Event.TYPE
                        .named(key(name))
                        .withInvolvedObject(pod("p", "web", "").reference())
                        .withLastTimestamp(last)));

    assertThat(
            cluster.advanceUntil(
                Duration.ofMinutes(1),
                () ->
                    assertThat(cluster.list(Event.TYPE, ""))
                        .extracting(Event::name)
                        .doesNotContain("once", "misdated")))
        .isGreaterThanOrEqualTo(Duration.ofHours(1));
    cluster.advanceUntil(
        Duration.ofMinutes(1), () -> assertThat(cluster.list(Event.TYPE, "")).isEmpty());
    assertThat(cluster.server.timers().instant()).isAfterOrEqualTo(start.plusSeconds(3500 + 3600));
  }

  @Test
  void finishedPodsPastTheLimitGoEvictedOnesFirstAndThenTheOldest() {
    cluster.client.create(pod("running", "web", ""));
    for (String name : List.of("oldest", "newer", "evicted")) {
      cluster.server.timers().advance(Duration.ofSeconds(1));
      cluster.client.create(pod(name, "web", ""));
      cluster.editStatus(
          Pod.TYPE,
          name,
          pod ->
              pod.editStatus(
                  status ->
                      status
                          .withPhase("Failed")
                          .withReason(name.equals("evicted") ? "Evicted" : "")));
    }
    Pod last = cluster.get(Pod.TYPE, "evicted");
    cluster.server.context().informers().of(Pod.TYPE).awaitSeen(last);
    try (FinishedPods limit = new FinishedPods(cluster.server.context(), 1)) {
      limit.start();
      eventually(
          () ->
              assertThat(cluster.list(Pod.TYPE, ""))
                  .extracting(Pod::name)
                  .containsExactly("newer", "running"));
    }
  }
}
