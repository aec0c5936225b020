package kemudi.node.registry.api;

import java.io.IOException;
import java.util.List;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.node.registry.access.Caller;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RegistryError.Code;

/// A request that has been admitted, with the ways of reading and answering it that endpoints
/// share.
record Request(Exchange exchange, Caller caller) {
  static final String DIGEST_HEADER = "Docker-Content-Digest";

  String method() {
    return exchange.method();
  }

  boolean isRead() {
    return method().equals("GET") || method().equals("HEAD");
  }

  List<String> parameters(String name) {
    try {
      return exchange.parameters().getOrDefault(name, List.of());
    } catch (IllegalArgumentException e) {
      throw Code.UNSUPPORTED.because(400, "the query cannot be read: " + e.getMessage());
    }
  }

  /// A parameter of the query, or "".
  String parameter(String name) {
    return parameters(name).stream().findFirst().orElse("");
  }

  byte[] body(int limit, String what) throws IOException {
    return exchange
        .body(limit)
        .orElseThrow(
            () -> Code.SIZE_INVALID.because(413, what + " may have at most " + limit + " bytes"));
  }

  /// Adds a header to the reply.
  Request with(String header, Object value) {
    exchange.addHeader(header, value.toString());
    return this;
  }

  void reply(int status) {
    exchange.send(status);
  }

  void reply(JsonObject body) {
    reply("application/json", JsonWriter.bytes(body));
  }

  /// The length is set here so that the reply to a HEAD has it too.
  void reply(String contentType, byte[] body) {
    with("Content-Length", body.length).exchange.send(200, contentType, body);
  }

  /// Names the content of the reply. Returns true, having replied, if the client has it already.
  boolean isCached(Digest digest) {
    String tag = "\"" + digest + "\"";
    with(DIGEST_HEADER, digest).with("ETag", tag);
    boolean cached = exchange.header("If-None-Match").contains(tag);
    if (cached) {
      reply(304);
    }
    return cached;
  }

  RegistryError unsupported() {
    return Code.UNSUPPORTED.because(method() + " is not supported at " + exchange.path());
  }
}
