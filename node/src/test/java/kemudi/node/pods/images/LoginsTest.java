package kemudi.node.pods.images;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginsTest {
  @ParameterizedTest
  @CsvSource({
    "https://index.docker.io/v1/, nginx:1, true",
    "docker.io/team, team/app, true",
    "docker.io, r.test/app, false",
    "r.test:5000, r.test:5000/app@sha256:00, true",
    "r.test, r.test:5000/app, false",
    "*.r.test, eu.r.test/app, true",
    "*.r.test, eu.r.test.evil.test/app, false",
    "r.test/team, r.test/team/app, true",
    "r.test/team, r.test/teammate/app, false"
  })
  void givesALoginOnlyToItsRegistry(String registry, String image, boolean given) {
    byte[] config =
        "{\"auths\": {\"%s\": {\"username\": \"u\", \"password\": \"p\"}}}"
            .formatted(registry)
            .getBytes(UTF_8);
    assertThat(Logins.of(Map.of(".dockerconfigjson", config), image)).hasSize(given ? 1 : 0);
  }
}
