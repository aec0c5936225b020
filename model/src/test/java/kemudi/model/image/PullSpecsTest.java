package kemudi.model.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.json.JsonReader;
import kemudi.model.object.ObjectKey;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PullSpecsTest {
  private static final ImageStream WEB =
      new ImageStream(
          JsonReader.readObject(
              """
      {"status": {"tags": [{"tag": "latest", "items": [
        {"image": "sha256:ab22", "dockerImageReference": "r/web@sha256:ab22"},
        {"image": "sha256:ab11", "dockerImageReference": "r/web@sha256:ab11"}]}, {"tag": "failed"}]}}"""));

  @ParameterizedTest
  @CsvSource({
    "ImageStreamTag, team, web:latest, r/web@sha256:ab22",
    "ImageStreamTag, '', web, r/web@sha256:ab22",
    "ImageStreamTag, other, web:latest,",
    "ImageStreamTag, '', web:failed,",
    "ImageStreamImage, '', web@sha256:ab11, r/web@sha256:ab11",
    "ImageStreamImage, '', web@ab1, r/web@sha256:ab11",
    "ImageStreamImage, '', web@ab,",
    "ImageStreamImage, '', web,",
    "DockerImage, '', nginx:1, nginx:1",
    "Secret, '', web,"
  })
  void resolves(String kind, String namespace, String name, String expected) {
    PullSpecs specs =
        new PullSpecs(
            key -> Optional.of(WEB).filter(_ -> key.equals(new ObjectKey("team", "web"))));
    assertThat(
            specs.resolve(
                ObjectReference.EMPTY.withKind(kind).withNamespace(namespace).withName(name),
                "team"))
        .isEqualTo(Optional.ofNullable(expected));
  }
}
