package kemudi.node.registry.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.node.registry.access.Access;
import kemudi.node.registry.access.Action;
import kemudi.node.registry.access.Caller;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.store.ImageStore;

/// `/v2/_catalog` and `/v2/NAME/tags/list`, a page at a time if the client asks for that.
record ListEndpoints(ImageStore store, Access access) {
  /// Lists what the caller may pull.
  void catalog(Request request) throws IOException {
    if (request.caller() instanceof Caller.Anonymous(boolean local) && !local) {
      throw Code.UNAUTHORIZED.because(
          "log in to list repositories, with a cluster token as the password");
    }
    Stream<String> names =
        access.repositories().stream()
            .filter(repository -> access.allows(request.caller(), Action.PULL, repository))
            .map(repository -> repository.name().text());
    request.reply(JsonObject.of("repositories", page(request, "/v2/_catalog", names)));
  }

  void tags(Request request, RepositoryName name) throws IOException {
    access.require(request.caller(), Action.PULL, name);
    JsonArray tags = page(request, "/v2/" + name + "/tags/list", store.tags(name).stream());
    request.reply(JsonObject.of("name", name.text()).with("tags", tags));
  }

  private static JsonArray page(Request request, String path, Stream<String> sorted) {
    String asked = request.parameter("n");
    if (!asked.matches("\\d{0,18}")) {
      throw Code.UNSUPPORTED.because(400, "n must be a number of 0 or more, not \"" + asked + "\"");
    }
    long size = asked.isEmpty() ? Integer.MAX_VALUE : Long.parseLong(asked);
    String last = request.parameter("last");
    List<String> found = sorted.filter(name -> name.compareTo(last) > 0).limit(size + 1).toList();
    List<String> page = found.stream().limit(size).toList();
    if (found.size() > size && size > 0) {
      request.with(
          "Link",
          "<"
              + path
              + "?last="
              + URLEncoder.encode(page.getLast(), UTF_8)
              + "&n="
              + size
              + ">; rel=\"next\"");
    }
    return JsonArray.ofStrings(page);
  }
}
