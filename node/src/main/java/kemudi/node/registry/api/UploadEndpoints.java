package kemudi.node.registry.api;

import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.node.registry.access.Access;
import kemudi.node.registry.access.Action;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.store.ImageStore;
import kemudi.node.registry.store.Repository;

/// `/v2/NAME/blobs/uploads/` and the uploads below it.
record UploadEndpoints(ImageStore store, Access access) {
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("(?:bytes[ =])?(\\d{1,18})-(\\d{1,18})(?:/.*)?");

  void handle(Request request, RepositoryName name, String id) throws IOException {
    Repository repository = access.require(request.caller(), Action.PUSH, name);
    if (id.isEmpty() != request.method().equals("POST")) {
      throw request.unsupported();
    }
    switch (request.method()) {
      case "POST" -> begin(request, repository);
      case "GET", "HEAD" -> progress(request, name, id, store.uploadSize(name, id)).reply(204);
      case "PATCH" -> progress(request, name, id, append(request, name, id)).reply(202);
      case "PUT" -> finish(request, repository, id, Digest.parse(request.parameter("digest")));
      case "DELETE" -> {
        store.cancelUpload(name, id);
        request.reply(204);
      }
      default -> throw request.unsupported();
    }
  }

  private void begin(Request request, Repository repository) throws IOException {
    RepositoryName name = repository.name();
    if (!request.parameter("digest").isEmpty()) {
      Digest digest = Digest.parse(request.parameter("digest"));
      finish(request, repository, store.beginUpload(name), digest);
    } else if (!mount(request, repository)) {
      progress(request, name, store.beginUpload(name), 0).reply(202);
    }
  }

  /// A mount that cannot be made becomes an upload, so the reply tells nothing about a repository
  /// that the caller may not read.
  private boolean mount(Request request, Repository to) throws IOException {
    String from = request.parameter("from");
    if (request.parameter("mount").isEmpty() || !RepositoryName.isValid(from)) {
      return false;
    }
    Digest digest = Digest.parse(request.parameter("mount"));
    Optional<Repository> source = access.find(new RepositoryName(from));
    boolean mounted =
        source.isPresent()
            && access.allows(request.caller(), Action.PULL, source.get())
            && store.mountBlob(source.get().name(), to, digest);
    if (mounted) {
      created(request, to.name(), digest);
    }
    return mounted;
  }

  private void finish(Request request, Repository repository, String id, Digest digest)
      throws IOException {
    append(request, repository.name(), id);
    store.finishUpload(repository, id, digest);
    created(request, repository.name(), digest);
  }

  private long append(Request request, RepositoryName name, String id) throws IOException {
    String declared = request.exchange().header("Content-Length");
    OptionalLong length =
        declared.matches("\\d{1,18}")
            ? OptionalLong.of(Long.parseLong(declared))
            : OptionalLong.empty();
    try {
      return store.appendUpload(
          name, id, offset(request, length), length, request.exchange().body());
    } catch (RegistryError e) {
      if (e.status() == 416) {
        progress(request, name, id, store.uploadSize(name, id));
      }
      throw e;
    }
  }

  private static OptionalLong offset(Request request, OptionalLong length) {
    String header = request.exchange().header("Content-Range");
    if (header.isEmpty() || length.orElse(-1) == 0) {
      return OptionalLong.empty();
    }
    Matcher range = CONTENT_RANGE.matcher(header);
    if (range.matches()) {
      long start = Long.parseLong(range.group(1));
      long count = Long.parseLong(range.group(2)) - start + 1;
      if (count > 0 && length.orElse(count) == count) {
        return OptionalLong.of(start);
      }
    }
    throw Code.BLOB_UPLOAD_INVALID.because(
        416,
        "Content-Range must be FIRST-LAST and span the chunk, which \"" + header + "\" does not");
  }

  private static Request progress(Request request, RepositoryName name, String id, long size) {
    return request
        .with("Location", "/v2/" + name + "/blobs/uploads/" + id)
        .with("Docker-Upload-UUID", id)
        .with("Range", "0-" + Math.max(0, size - 1));
  }

  private static void created(Request request, RepositoryName name, Digest digest) {
    request
        .with("Location", "/v2/" + name + "/blobs/" + digest)
        .with(Request.DIGEST_HEADER, digest)
        .reply(201);
  }
}
