package kemudi.model.probe;

import java.time.Duration;
import java.util.List;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// Has a pod's node ask the registry about one container's image, as its pull would. It names a
/// container and no image, so nobody learns of an image that the pod could not have.
///
/// @param hurried for a pod that seems well, which is not worth a long wait
public record ImageProbe(String container, boolean hurried) implements Probe<ImageProbe.Answer> {
  public static final String IMAGE = "image";

  /// What could not be learnt is empty.
  ///
  /// @param digest what the image's name stands for now
  /// @param platforms those that it is built for, such as `linux/arm64`
  /// @param moved whether the container's latest run is of another image than that
  /// @param tags those of its repository, if the image was not found
  /// @param issuer of the registry's certificate, if that is not trusted
  public record Answer(
      String digest,
      List<String> platforms,
      String nodePlatform,
      boolean moved,
      List<String> tags,
      String issuer) {
    public JsonObject json() {
      return JsonObject.of("digest", digest)
          .with("platforms", JsonArray.ofStrings(platforms))
          .with("nodePlatform", nodePlatform)
          .with("moved", moved)
          .with("tags", JsonArray.ofStrings(tags))
          .with("issuer", issuer);
    }
  }

  public static ImageProbe of(JsonObject arguments) {
    return new ImageProbe(arguments.string("container"), arguments.isTrue("hurried"));
  }

  @Override
  public String name() {
    return IMAGE;
  }

  @Override
  public JsonObject arguments() {
    return JsonObject.of("container", container).with("hurried", hurried);
  }

  @Override
  public Duration patience() {
    return Duration.ofMillis(hurried ? 1500 : 4000);
  }

  @Override
  public Answer read(JsonObject answer) {
    return new Answer(
        answer.string("digest"),
        answer.array("platforms").strings(),
        answer.string("nodePlatform"),
        answer.isTrue("moved"),
        answer.array("tags").strings(),
        answer.string("issuer"));
  }
}
