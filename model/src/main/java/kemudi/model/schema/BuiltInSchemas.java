package kemudi.model.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.schema.Schema.Field;
import kemudi.model.schema.Schema.Struct;
import kemudi.model.view.Codec;

/// The schemas of Kubernetes 1.34, read from the resources that the build generates.
public final class BuiltInSchemas {
  public static final String OBJECT_META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
  public static final String DELETE_OPTIONS = "io.k8s.apimachinery.pkg.apis.meta.v1.DeleteOptions";
  private static final String SCHEMA_PROPS =
      "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps";

  /// Each type's description stays bytes until it is used: most never are.
  private static final Map<String, byte[]> SOURCES = sources();

  private static final Map<String, Struct> STRUCTS = new ConcurrentHashMap<>();

  private BuiltInSchemas() {}

  /// The type with this OpenAPI name.
  public static Struct named(String name) {
    return STRUCTS.computeIfAbsent(name, _ -> struct(name, ""));
  }

  /// The OpenAPI v2 definitions with their descriptions, by name. They are large, so each call
  /// reads them again and the caller decides what to keep.
  public static JsonObject definitions() {
    return JsonReader.readObject(resource("definitions.json"));
  }

  private static Map<String, byte[]> sources() {
    Map<String, byte[]> sources = new HashMap<>();
    new String(resource("schema.txt"), UTF_8)
        .lines()
        .forEach(
            line -> {
              int space = line.indexOf(' ');
              sources.put(line.substring(0, space), line.substring(space).getBytes(UTF_8));
            });
    return sources;
  }

  private static byte[] resource(String name) {
    try (InputStream in = requireNonNull(BuiltInSchemas.class.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonObject source(String name) {
    return JsonReader.readObject(requireNonNull(SOURCES.get(name), name));
  }

  private static Struct struct(String name, String mapType) {
    boolean atomic =
        (mapType.isEmpty() ? source(name).string("mapType") : mapType).equals("atomic");
    return new Struct(name, atomic, null, () -> fields(source(name).object("fields")));
  }

  private static List<Field> fields(JsonObject all) {
    return all.keys().stream().map(name -> field(name, all.object(name))).toList();
  }

  private static Field field(String name, JsonObject source) {
    List<Integer> numbers = Codec.INT32.list().getOr(source, "numbers", List.of());
    return new Field(
        name,
        schema(source),
        Presence.valueOf(source.string("presence")),
        source.get("default"),
        List.copyOf(numbers));
  }

  private static Schema schema(JsonObject source) {
    String mapType = source.string("mapType");
    if (source.has("struct")) {
      return mapType.isEmpty()
          ? named(source.string("struct"))
          : struct(source.string("struct"), mapType);
    }
    if (source.has("values")) {
      return new Schema.MapOf(schema(source.object("values")), mapType.equals("atomic"));
    }
    if (source.has("items")) {
      return list(source);
    }
    return switch (source.string("leaf")) {
      case "RAW" -> Schema.Any.ATOMIC;
      case "SCHEMA_OR_ARRAY" ->
          new Schema.SchemaOr(named(SCHEMA_PROPS), Schema.SchemaOr.Alternative.ARRAY);
      case "SCHEMA_OR_BOOLEAN" ->
          new Schema.SchemaOr(named(SCHEMA_PROPS), Schema.SchemaOr.Alternative.BOOLEAN);
      case "SCHEMA_OR_STRINGS" ->
          new Schema.SchemaOr(named(SCHEMA_PROPS), Schema.SchemaOr.Alternative.STRINGS);
      default -> Schema.Scalar.valueOf(source.string("leaf"));
    };
  }

  private static Schema list(JsonObject source) {
    boolean merges = source.string("patchStrategy").contains("merge");
    String patchKey = source.string("patchKey");
    List<String> keys = source.array("listKeys").strings();
    Schema.ListType type = Schema.ListType.ATOMIC;
    if (source.has("listType")) {
      type = Schema.ListType.valueOf(source.string("listType").toUpperCase(Locale.ROOT));
    } else if (merges) { // with no marker of its own, apply follows the patch strategy
      type = patchKey.isEmpty() ? Schema.ListType.SET : Schema.ListType.MAP;
      keys = patchKey.isEmpty() ? List.of() : List.of(patchKey);
    }
    return new Schema.ListOf(schema(source.object("items")), type, keys, merges, patchKey);
  }
}
