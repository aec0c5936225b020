package kemudi.node.registry.replicas;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Threads;
import kemudi.model.pki.Identity;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import org.jspecify.annotations.Nullable;

/// Calls the other servers' [ReplicaDoor]s.
public final class Peers implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /// For another server to copy a whole image.
  private static final Duration LONG_PATIENCE = Duration.ofMinutes(30);

  /// Does something with a reply's body, and may refuse it.
  @FunctionalInterface
  interface Reader<T> {
    T read(HttpCaller.Reply reply) throws IOException;
  }

  private final Vertx vertx;
  private final Supplier<List<URI>> servers;
  private final Supplier<Identity> identities;
  private final InstantSource clock;
  private final Threads threads = new Threads("image copies");
  private @Nullable Identity shown;
  private @Nullable HttpCaller caller;

  /// Takes the URLs of the other servers' APIs, the likeliest to answer first, and a source of
  /// certificates for `system:masters`.
  public Peers(
      Vertx vertx,
      Supplier<List<URI>> servers,
      Supplier<Identity> identities,
      InstantSource clock) {
    this.vertx = vertx;
    this.servers = servers;
    this.identities = identities;
    this.clock = clock;
  }

  /// Asks all of them to copy what was pushed here, and returns once the first has. A server that
  /// is the only one has nobody to ask.
  void requireSecondCopy(Inventory pushed) {
    List<URI> others = others();
    BlockingQueue<Optional<String>> failures = new LinkedBlockingQueue<>();
    for (URI other : others) {
      threads.start(
          () -> {
            try {
              call(
                  other,
                  ReplicaDoor.COPY,
                  JsonWriter.bytes(pushed.json()),
                  LONG_PATIENCE,
                  reply -> reply.body().readAllBytes());
              failures.add(Optional.empty());
            } catch (IOException | RuntimeException e) {
              failures.add(Optional.of(other.getHost() + ": " + e.getMessage()));
            }
          });
    }
    List<String> reasons = new ArrayList<>();
    try {
      while (reasons.size() < others.size()) {
        Optional<String> failure = failures.take();
        if (failure.isEmpty()) {
          return;
        }
        reasons.add(failure.get());
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
    if (!reasons.isEmpty()) {
      throw Code.UNAVAILABLE.because(
          "no second server could store the image ("
              + String.join("; ", reasons)
              + "): try again once one can");
    }
  }

  Manifest manifest(RepositoryName name, Digest digest) {
    return fromAny(
        ReplicaDoor.MANIFEST,
        name,
        digest,
        reply -> {
          byte[] bytes = reply.body().readNBytes(Manifest.MAX_BYTES);
          if (!Digest.of(digest.algorithm(), bytes).equals(digest)) {
            throw new IOException("its copy is damaged");
          }
          return new Manifest(bytes, reply.header("Content-Type"), digest);
        });
  }

  <T> T blob(RepositoryName name, Digest digest, Reader<T> reader) {
    return fromAny(ReplicaDoor.BLOB, name, digest, reader);
  }

  private <T> T fromAny(String path, RepositoryName name, Digest digest, Reader<T> reader) {
    List<String> reasons = new ArrayList<>();
    for (URI other : others()) {
      try {
        return call(
            other, path + "?repository=" + name + "&digest=" + digest, null, PATIENCE, reader);
      } catch (IOException | RegistryError e) {
        reasons.add(other.getHost() + ": " + e.getMessage());
      }
    }
    throw Code.UNAVAILABLE.because(
        "this server lacks "
            + name
            + "@"
            + digest
            + ", and no other could give it ("
            + String.join("; ", reasons)
            + ")");
  }

  private List<URI> others() {
    try {
      return servers.get();
    } catch (Problem e) {
      throw Code.UNAVAILABLE.because(e.getMessage());
    }
  }

  private <T> T call(
      URI server, String target, byte @Nullable [] body, Duration patience, Reader<T> reader)
      throws IOException {
    HttpCaller.Reply reply =
        caller()
            .call(
                body == null ? HttpMethod.GET : HttpMethod.POST,
                server.resolve(target),
                Map.of(),
                body,
                patience);
    try (InputStream in = reply.body()) {
      if (reply.status() != 200) {
        throw new IOException(
            JsonReader.readObject(in.readNBytes(64 << 10)).array("errors").objects().stream()
                .map(error -> error.string("message"))
                .findFirst()
                .orElse("it answered " + reply.status()));
      }
      return reader.read(reply);
    } catch (MalformedException e) {
      throw new IOException("it answered " + reply.status(), e);
    }
  }

  /// A connection for each call, so that none is left waiting on a server that has gone since the
  /// last.
  private synchronized HttpCaller caller() {
    if (caller == null || shown == null || shown.isDue(clock.instant())) {
      if (caller != null) {
        caller.close();
      }
      shown = identities.get();
      caller =
          new HttpCaller(
              vertx,
              HttpCaller.trusting(shown.authority())
                  .setKeyCertOptions(Tls.keys(shown))
                  .setProtocolVersion(HttpVersion.HTTP_1_1)
                  .setUseAlpn(false)
                  .setKeepAlive(false)
                  .setConnectTimeout(2000)
                  .setMaxChunkSize(64 << 10));
    }
    return caller;
  }

  @Override
  public void close() {
    threads.close();
    synchronized (this) {
      if (caller != null) {
        caller.close();
      }
    }
  }
}
