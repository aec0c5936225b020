package kemudi.node.registry.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageNameTest {
  @ParameterizedTest
  @CsvSource({
    "nginx, docker.io/library/nginx:latest",
    "nginx:1.27, docker.io/library/nginx:1.27",
    "team/web, docker.io/team/web:latest",
    "index.docker.io/nginx, docker.io/library/nginx:latest",
    "localhost/web, localhost/web:latest",
    "localhost:5000/web, localhost:5000/web:latest",
    "[::1]:5000/a/b:c, [::1]:5000/a/b:c",
    "quay.io/a:1@DIGEST, quay.io/a@DIGEST"
  })
  void namesAreCompletedAsRuntimesDo(String text, String whole) {
    String digest = Digest.of(new byte[0]).toString();
    assertThat(ImageName.parse(text.replace("DIGEST", digest)))
        .hasToString(whole.replace("DIGEST", digest));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "Web", "web:", "web@", "a//b", "a/../b", "web:-1", "quay.io/", "a___b"})
  void othersAreRefused(String text) {
    assertThatThrownBy(() -> ImageName.parse(text)).isInstanceOf(RegistryError.class);
  }
}
