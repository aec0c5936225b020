package kemudi.node.network.peers;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReachTest {
  private static final int FULL = 1450;
  private static final Member PEER =
      new Member("b", IpAddress.parse("10.10.0.2"), Cidr.parse("10.244.1.0/24"));

  /// Each round is a letter for who answered: both, direct, tunnel or none.
  private static Reach after(String rounds) {
    Reach reach = Reach.first(false, FULL);
    for (int i = 0; i < rounds.length(); i++) {
      char round = rounds.charAt(i);
      reach =
          reach.after(
              size("bd".indexOf(round) >= 0, reach.sizes(true, FULL)),
              size("bt".indexOf(round) >= 0, reach.sizes(false, FULL)));
    }
    return reach;
  }

  private static int size(boolean answers, List<Integer> sent) {
    return answers ? Collections.max(sent) : 0;
  }

  @ParameterizedTest
  @CsvSource({
    "'', false, false",
    "b, true, false",
    "d, true, false",
    "tttt, false, false",
    "btt, true, false",
    "bttt, false, false",
    "btttb, true, false",
    "bnn, true, false",
    "bnnn, true, true",
    "bnnnnb, true, false",
    "tnnn, false, true",
    "nnnnnn, false, false"
  })
  void choosesThePathAndNoticesLoss(String rounds, boolean direct, boolean lost) {
    Reach reach = after(rounds);
    assertThat(List.of(reach.direct(), reach.isLost(3), reach.mtu()))
        .containsExactly(direct, lost, FULL);
  }

  @Test
  void findsANarrowPathAndItsWidening() {
    Reach reach = after("bb");
    for (int limit : List.of(1300, FULL)) {
      for (int round = 0; round < 3; round++) {
        reach =
            reach.after(
                reach.sizes(true, FULL).stream()
                    .filter(size -> size <= limit)
                    .max(Integer::compare)
                    .orElseThrow(),
                64);
      }
      assertThat(reach.mtu()).isEqualTo(limit);
    }
  }

  @Test
  void bothProbeAddressesKeepTheirPathWhicheverThePodsTake() {
    assertThat(Route.to(PEER, after("b"), true, true, FULL).stream().map(Route::command))
        .containsExactly(
            "route replace 10.244.1.0/32 proto 107 dev kemudi0",
            "route replace 10.244.1.255/32 via 10.10.0.2 proto 107",
            "route replace 10.244.1.0/24 via 10.10.0.2 proto 107");
    assertThat(Route.to(PEER, after("t"), false, true, FULL).stream().map(Route::command))
        .containsExactly(
            "route replace 10.244.1.0/32 proto 107 dev kemudi0",
            "route replace 10.244.1.0/24 via 10.244.1.0 proto 107 dev kemudi0 onlink");
  }
}
