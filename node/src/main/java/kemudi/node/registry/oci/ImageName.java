package kemudi.node.registry.oci;

import java.util.regex.Pattern;

/// An image as a pod names it, completed the way that runtimes do: `nginx` is
/// `docker.io/library/nginx:latest`.
public record ImageName(String host, RepositoryName path, Reference reference) {
  private static final String DOCKER_HUB = "docker.io";
  private static final Pattern HOST =
      Pattern.compile("(?:\\w[\\w.-]{0,252}|\\[[0-9a-fA-F:.]{2,45}])(?::\\d{1,5})?");

  /// Throws a [RegistryError] that says what is wrong with the text. A digest wins over a tag.
  public static ImageName parse(String text) {
    int at = text.indexOf('@');
    String rest = at < 0 ? text : text.substring(0, at);
    Reference reference = new Tag("latest");
    int colon = rest.lastIndexOf(':');
    if (colon > rest.lastIndexOf('/')) {
      reference = new Tag(rest.substring(colon + 1));
      rest = rest.substring(0, colon);
    }
    if (at >= 0) {
      reference = Digest.parse(text.substring(at + 1));
    }
    String first = rest.substring(0, Math.max(0, rest.indexOf('/')));
    boolean hasHost = first.contains(".") || first.contains(":") || first.equals("localhost");
    if (hasHost && !HOST.matcher(first).matches()) {
      throw RegistryError.Code.NAME_INVALID.because(
          "\""
              + first
              + "\" is not a registry: use a host name or an address, with a port if it needs one");
    }
    String host = !hasHost || first.equals("index.docker.io") ? DOCKER_HUB : first;
    String path = hasHost ? rest.substring(first.length() + 1) : rest;
    boolean official = host.equals(DOCKER_HUB) && !path.contains("/");
    return new ImageName(host, new RepositoryName(official ? "library/" + path : path), reference);
  }

  @Override
  public String toString() {
    return host + "/" + path + (reference instanceof Digest ? "@" : ":") + reference;
  }
}
