package kemudi.node.builds;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import kemudi.model.api.core.Pod;
import kemudi.model.build.BuildPods;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.volumes.PodFolders;

/// Takes the uploaded source of a build into a volume that its container can read but not write.
public record SourceUploads(NodeContext context, PodFolders folders) {
  private static final long LARGEST = 2L << 30;

  /// The build waits for `source`, and gives up if `source.part` stops growing.
  public void receive(Exchange exchange, ObjectKey key) throws IOException {
    Pod pod =
        context
            .pods()
            .find(key)
            .filter(
                found ->
                    BuildPods.order(found)
                        .filter(build -> build.spec().source().binary() != null)
                        .isPresent())
            .orElseThrow(
                () -> ApiException.badRequest("pod " + key + " is not waiting for an upload"));
    Path folder = folders.emptyDir(pod.uid(), BuildPods.UPLOAD);
    Path part = folder.resolve("source.part");
    try (OutputStream out = Files.newOutputStream(part, StandardOpenOption.CREATE_NEW)) {
      InputStream body = exchange.body();
      byte[] piece = new byte[64 << 10];
      long total = 0;
      for (int length = body.read(piece); length >= 0; length = body.read(piece)) {
        total += length;
        if (total > LARGEST) {
          throw ApiException.badRequest("an uploaded source may have 2 GiB at most");
        }
        out.write(piece, 0, length);
      }
    }
    Files.move(part, folder.resolve("source"), StandardCopyOption.ATOMIC_MOVE);
    exchange.send(200);
  }
}
