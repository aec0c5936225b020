package kemudi.app.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.Fuzz;
import kemudi.model.lifecycle.Problem;
import org.junit.jupiter.api.Test;

class DockerIgnoreFuzzTest {
  @Test
  void aDamagedFileIsUsedOrRefused() {
    Fuzz.refusedBy(Problem.class)
        .tries(1000)
        .texts(
            text ->
                assertThat(new DockerIgnore(text + "\n!src/keep.log").excludes("src/keep.log"))
                    .isFalse(),
            "# logs\n**/*.log\nbuild/[a-z]?\n!build/\\*\n");
  }
}
