package kemudi.node.registry.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import kemudi.node.registry.access.Access;
import kemudi.node.registry.access.Action;
import kemudi.node.registry.access.Caller;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.store.ImageStore;

/// `/v2/NAME/blobs/DIGEST`.
record BlobEndpoints(ImageStore store, Access access) {
  private static final String CONTENT_TYPE = "application/octet-stream";
  private static final int BUFFER = 128 << 10;

  void handle(Request request, RepositoryName name, Digest digest) throws IOException {
    access.require(request.caller(), request.isRead() ? Action.PULL : Action.DELETE, name);
    switch (request.method()) {
      case "HEAD" -> {
        long size =
            request.caller() instanceof Caller.User
                ? store.holdBlob(name, digest)
                : store.blobSize(name, digest);
        request
            .with(Request.DIGEST_HEADER, digest)
            .with("Accept-Ranges", "bytes")
            .with("Content-Type", CONTENT_TYPE)
            .with("Content-Length", size)
            .reply(200);
      }
      case "GET" -> send(request, name, digest);
      case "DELETE" -> {
        store.deleteBlob(name, digest);
        request.reply(202);
      }
      default -> throw request.unsupported();
    }
  }

  private void send(Request request, RepositoryName name, Digest digest) throws IOException {
    long size = store.blobSize(name, digest);
    if (request.isCached(digest)) {
      return;
    }
    Optional<ByteRange> asked = ByteRange.parse(request.exchange().header("Range"), size);
    ByteRange range = asked.orElse(new ByteRange(0, size));
    if (asked.isPresent()) {
      if (range.length() == 0) {
        request.with("Content-Range", "bytes */" + size);
        throw Code.SIZE_INVALID.because(416, "the range is outside the blob's " + size + " bytes");
      }
      request.with(
          "Content-Range",
          "bytes " + range.start() + "-" + (range.start() + range.length() - 1) + "/" + size);
    }
    try (InputStream in = store.readBlob(name, digest, range.start())) {
      request.with("Accept-Ranges", "bytes").with("Content-Length", range.length());
      OutputStream out = request.exchange().stream(asked.isPresent() ? 206 : 200, CONTENT_TYPE);
      byte[] buffer = new byte[(int) Math.min(BUFFER, range.length())];
      for (long left = range.length(); left > 0; ) {
        int count = in.read(buffer, 0, (int) Math.min(buffer.length, left));
        if (count < 0) {
          throw new IOException(digest + " ended early");
        }
        out.write(buffer, 0, count);
        left -= count;
      }
    }
  }
}
