package kemudi.node.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import kemudi.model.build.BuildPods;
import kemudi.model.host.Program;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.node.context.Needs;

/// The image of the process that holds a pod's namespaces. It is made from the machine's static
/// `catatonit`, so that a start pulls nothing.
final class SandboxImage {
  static final String NAME = BuildPods.IMAGE;
  static final Needs.Tool PROGRAM =
      Needs.Tool.of("catatonit", "catatonit", "/usr/libexec/podman/catatonit");
  private static final int BLOCK = 512;

  private SandboxImage() {}

  /// Imports the image, and returns once the runtime shows it.
  static void provide(ContainerRuntime runtime, Containerd containerd, String snapshotter) {
    Path program =
        PROGRAM
            .find()
            .orElseThrow(
                () ->
                    new Problem(
                        "program-missing",
                        "The program catatonit is not installed",
                        "Run `kemudi up --yes` to install it."));
    Path file = containerd.state().resolve("sandbox.tar");
    try {
      Files.write(file, archive(Files.readAllBytes(program)));
      Program.of(
              "ctr",
              "--address",
              containerd.socket().toString(),
              "--namespace",
              "k8s.io",
              "images",
              "import",
              "--snapshotter",
              snapshotter,
              file.toString())
          .output();
      Files.delete(file);
      for (int tries = 0; runtime.findImage(NAME).isEmpty() && tries < 500; tries++) {
        Thread.sleep(10); // CRI hears of an import a moment later
      }
    } catch (IOException e) {
      throw new Problem(
          "sandbox-image",
          "Cannot make the sandbox image: " + e,
          "Check that " + containerd.state() + " has room.",
          e);
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  /// The image in the form that `docker save` writes.
  static byte[] archive(byte[] program) {
    byte[] layer = tar(Map.of("pause", program));
    JsonObject config =
        JsonObject.of("os", "linux")
            .with("architecture", Platform.architecture())
            .with(
                "config",
                JsonObject.of("Entrypoint", JsonArray.ofStrings(List.of("/pause", "-P")))
                    .with("User", "65535:65535"))
            .with(
                "rootfs",
                JsonObject.of("type", "layers")
                    .with("diff_ids", JsonArray.of(Json.of(digest(layer)))));
    JsonObject manifest =
        JsonObject.of("Config", "config.json")
            .with("RepoTags", JsonArray.of(Json.of(NAME)))
            .with("Layers", JsonArray.of(Json.of("layer.tar")));
    return tar(
        Map.of(
            "layer.tar",
            layer,
            "config.json",
            JsonWriter.bytes(config),
            "manifest.json",
            JsonWriter.bytes(JsonArray.of(manifest))));
  }

  private static byte[] tar(Map<String, byte[]> files) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new TreeMap<>(files)
        .forEach(
            (name, content) -> {
              out.writeBytes(header(name, content.length));
              out.writeBytes(content);
              out.writeBytes(new byte[Math.floorMod(-content.length, BLOCK)]);
            });
    out.writeBytes(new byte[2 * BLOCK]);
    return out.toByteArray();
  }

  /// A ustar header of a file that root owns and anyone may run.
  private static byte[] header(String name, int size) {
    ByteBuffer header = ByteBuffer.allocate(BLOCK).put(name.getBytes(UTF_8));
    header.put(
        100,
        "%07o\0%07o\0%07o\0%011o\0%011o\0        0".formatted(0755, 0, 0, size, 0).getBytes(UTF_8));
    header.put(257, ("ustar\0" + "00").getBytes(UTF_8));
    int sum = IntStream.range(0, BLOCK).map(header::get).sum();
    return header.put(148, "%06o\0".formatted(sum).getBytes(UTF_8)).array();
  }

  private static String digest(byte[] content) {
    try {
      return "sha256:"
          + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
