package kemudi.node.registry.streams;

import io.vertx.core.http.HttpMethod;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import kemudi.model.http.HttpCaller;
import kemudi.model.image.PullSpecs;
import kemudi.model.json.JsonReader;
import kemudi.model.net.IpAddress;
import kemudi.node.registry.api.SecretDoor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RepositoryName;

/// A repository of this cluster, as a node's runtime sees it through the private port. What is not
/// there is a [FileNotFoundException].
record PrivateSource(HttpCaller caller, int port, String secret, RepositoryName repository)
    implements Source {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  @Override
  public String name() {
    return PullSpecs.REGISTRY + "/" + repository;
  }

  @Override
  public Manifest manifest(Reference reference) throws IOException {
    OutsideCalls.Answer answer = get("manifests/" + reference);
    return new Manifest(
        answer.body(),
        answer.reply().header("Content-Type"),
        Digest.of(Digest.SHA256, answer.body()));
  }

  @Override
  public byte[] blob(Digest digest) throws IOException {
    return get("blobs/" + digest).body();
  }

  @Override
  public List<String> tags() throws IOException {
    return JsonReader.readObject(get("tags/list").body()).array("tags").strings();
  }

  private OutsideCalls.Answer get(String rest) throws IOException {
    HttpCaller.Reply reply =
        caller.call(
            HttpMethod.GET,
            URI.create(
                "http://" + IpAddress.LOOPBACK + ":" + port + "/v2/" + repository + "/" + rest),
            Map.of(
                SecretDoor.HEADER,
                secret,
                "Accept",
                String.join(", ", MediaTypes.MANIFESTS) + ", */*"),
            null,
            PATIENCE);
    try (InputStream body = reply.body()) {
      return switch (reply.status()) {
        case 200 -> new OutsideCalls.Answer(reply, body.readNBytes(LARGEST_CONFIG));
        case 404 -> throw new FileNotFoundException(rest);
        default -> throw new IOException("the registry answered with status " + reply.status());
      };
    }
  }
}
