package kemudi.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FirstStepsTest {
  private static List<String> adviceWith(String... installed) {
    return FirstSteps.advice(
        Map.of("HOME", "/home/ana", "KEMUDI_LAUNCHER", "/srv/my kemudi/./kemudi"),
        name -> Optional.of(name).filter(List.of(installed)::contains).map(Path::of));
  }

  @Test
  void whoHasBothHearsNothing() {
    assertThat(adviceWith("kemudi", "kubectl")).isEmpty();
    assertThat(adviceWith("kemudi", "/home/ana/.local/bin/kubectl")).isEmpty();
  }

  @Test
  void whoHasNoKubectlIsToldHowToGetIt() {
    assertThat(adviceWith("kemudi"))
        .singleElement()
        .asString()
        .containsPattern("v1\\.34\\.\\d+/bin/linux/(amd64|arm64)/kubectl");
  }

  @Test
  void aCheckoutIsLinkedByItsFullPath() {
    assertThat(adviceWith("kubectl"))
        .singleElement()
        .asString()
        .contains("ln -s '/srv/my kemudi/kemudi' /usr/local/bin/kemudi");
  }
}
