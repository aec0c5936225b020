package kemudi.node.registry.streams;

import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.api.openshift.image.Image;
import kemudi.model.api.openshift.image.ImageLayer;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Reference;
import org.jspecify.annotations.Nullable;

/// Describes an image in the form that `oc` reads: `oc new-app` takes ports, volumes and the marks
/// of a builder from it.
final class Descriptions {
  private static final String ARCHITECTURE =
      System.getProperty("os.arch").replace("aarch64", "arm64").replace("x86_64", "amd64");

  private Descriptions() {}

  /// An index keeps its own digest, so that each node pulls its platform. The rest is told of the
  /// image in it that this machine would run.
  static Image of(Source source, Reference reference) throws IOException {
    Manifest named = source.manifest(reference);
    Manifest manifest =
        named.children().isEmpty() ? named : source.manifest(platform(named).digest());
    List<Descriptor> blobs = manifest.blobs();
    JsonObject config = blobs.isEmpty() ? JsonObject.EMPTY : config(source, blobs.getFirst());
    JsonObject metadata =
        JsonObject.of("kind", "DockerImage")
            .with("apiVersion", "image.openshift.io/1.0")
            .with("Id", blobs.isEmpty() ? "" : blobs.getFirst().digest().toString())
            .with("Created", created(config))
            .with("Architecture", config.string("architecture"))
            .with("Config", config.object("config"))
            .with("ContainerConfig", JsonObject.EMPTY)
            .with("Size", blobs.stream().mapToLong(Descriptor::size).sum());
    return Image.EMPTY
        .withMetadata(ObjectMeta.EMPTY.withName(named.digest().toString()))
        .withDockerImageReference(source.name() + "@" + named.digest())
        .withDockerImageManifestMediaType(named.mediaType())
        .withDockerImageMetadataVersion("1.0")
        .withDockerImageMetadata(metadata)
        .withDockerImageLayers(
            blobs.stream()
                .skip(1)
                .map(
                    layer ->
                        ImageLayer.EMPTY
                            .withName(layer.digest().toString())
                            .withSize(layer.size())
                            .withMediaType(layer.mediaType()))
                .toList());
  }

  static Descriptor platform(Manifest index) {
    return index.children().stream()
        .filter(
            child ->
                child.json().object("platform").string("os").equals("linux")
                    && child.json().object("platform").string("architecture").equals(ARCHITECTURE))
        .findFirst()
        .orElse(index.children().getFirst());
  }

  /// A repository may also hold charts and signatures, whose configuration is anything.
  private static JsonObject config(Source source, Descriptor config) throws IOException {
    try {
      return JsonReader.readObject(source.blob(config.digest()));
    } catch (MalformedException _) {
      return JsonObject.EMPTY;
    }
  }

  /// `oc` refuses a whole reply in which a time does not parse.
  private static @Nullable Json created(JsonObject config) {
    try {
      return Json.of(
          Instant.parse(config.string("created")).truncatedTo(ChronoUnit.SECONDS).toString());
    } catch (DateTimeParseException _) {
      return null;
    }
  }
}
