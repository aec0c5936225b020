package kemudi.server.http;

import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;

/// The form in which a client wants its objects: whole, as metadata or as a Table, in JSON or YAML.
/// Clients that prefer protobuf also accept JSON, and get that.
///
/// @param version the version of `meta.k8s.io` that was asked for
record Presentation(Shape shape, String version, boolean yaml) {
  /// What is shown of each object.
  enum Shape {
    WHOLE,
    METADATA,
    TABLE
  }

  static Presentation negotiate(Exchange exchange, boolean list) {
    for (MediaType type : MediaType.accepted(exchange)) {
      boolean yaml = type.name().equals("application/yaml");
      String as = type.parameter("as");
      String version = type.parameter("v");
      boolean meta =
          type.parameter("g").equals("meta.k8s.io")
              && (version.equals("v1") || version.equals("v1beta1"));
      if (!yaml && !type.allowsJson()) {
        continue;
      }
      if (as.isEmpty()) {
        return new Presentation(Shape.WHOLE, "v1", yaml);
      } else if (meta && as.equals("Table")) {
        return new Presentation(Shape.TABLE, version, yaml);
      } else if (meta && as.equals(list ? "PartialObjectMetadataList" : "PartialObjectMetadata")) {
        return new Presentation(Shape.METADATA, version, yaml);
      }
    }
    throw ApiException.of(
        406,
        "NotAcceptable",
        "only the following media types are accepted: application/json, application/yaml");
  }

  String contentType() {
    return yaml ? "application/yaml" : Replies.JSON;
  }

  String metaVersion() {
    return "meta.k8s.io/" + version;
  }
}
