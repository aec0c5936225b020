package kemudi.model.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import kemudi.model.json.JsonObject;
import org.junit.jupiter.api.Test;

class ReleaseTest {
  private static final Release ONE = new Release("1.0", 1, 1);
  private static final Release TWO = new Release("2.0", 2, 1);
  private static final Release THREE = new Release("3.0", 3, 2);

  @Test
  void neighboursWorkTogetherEitherWayRound() {
    assertThatCode(
            () -> {
              ONE.requireFit(TWO, "a");
              TWO.requireFit(ONE, "a");
              THREE.requireFit(TWO, "a");
            })
        .doesNotThrowAnyException();
  }

  @Test
  void othersSayWhichSideToUpgrade() {
    assertThatThrownBy(() -> ONE.requireFit(THREE, "a"))
        .hasMessageContainingAll("kemudi 1.0", "too old", "Install 3.0 here");
    assertThatThrownBy(() -> THREE.requireFit(ONE, "a"))
        .hasMessageContainingAll("kemudi 3.0", "too new", "Upgrade the servers first");
  }

  @Test
  void aGreetingCarriesItAndOneWithoutIsOfTheFirstRelease() {
    JsonObject json = new Greeting("pem", Instant.EPOCH, THREE).json();
    assertThat(Greeting.of(json).release()).isEqualTo(THREE);
    assertThat(Greeting.of(json.without("release")).release())
        .isEqualTo(new Release("0.1.0", 1, 1));
  }
}
