package kemudi.server.openapi;

import kemudi.model.json.JsonObject;

/// A version of OpenAPI.
enum Dialect {
  V2("#/definitions/"),
  V3("#/components/schemas/");

  private final String prefix;

  Dialect(String prefix) {
    this.prefix = prefix;
  }

  JsonObject reference(String definition) {
    return JsonObject.of("$ref", prefix + definition);
  }
}
