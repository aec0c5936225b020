package kemudi.server.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.lang.ref.SoftReference;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;

/// Answers requests under `/openapi`.
public final class OpenApi {
  private static final String JSON = "application/json";

  /// Clients ask for this with `@` before the `v1.0`, which no reply's media type may contain.
  private static final String PROTOBUF =
      "application/com.github.proto-openapi.spec.v2.v1.0+protobuf";

  private static final String V2 = "/openapi/v2";
  private static final String V3 = "/openapi/v3";

  /// A document and its tag. The tag outlives the bytes, so a client whose copy is current is told
  /// so without the document being written again.
  ///
  /// @param source the fingerprint of the kinds that it was written from
  private record Written(String source, String tag, SoftReference<byte[]> bytes) {}

  private final Supplier<? extends Collection<? extends KindRules<?>>> served;
  private final Supplier<Map<String, String>> servedElsewhere;
  private final Map<String, Written> written = new ConcurrentHashMap<>();

  /// Held while a document is written, so that a crowd of clients costs one run.
  private final ReentrantLock writing = new ReentrantLock();

  /// Kinds are replaced when they change, so each one's fingerprint is worked out once.
  private final Map<KindRules<?>, String> fingerprints =
      Collections.synchronizedMap(new WeakHashMap<>());

  /// Takes the kinds that are served at the moment of asking.
  public OpenApi(Supplier<? extends Collection<? extends KindRules<?>>> served) {
    this(served, Map::of);
  }

  /// Also takes the URLs of other servers' version 3 documents, by their keys in the index.
  public OpenApi(
      Supplier<? extends Collection<? extends KindRules<?>>> served,
      Supplier<Map<String, String>> servedElsewhere) {
    this.served = served;
    this.servedElsewhere = servedElsewhere;
  }

  /// Replies to a request, or throws an [ApiException] before it has begun to.
  public void serve(Exchange exchange) {
    if (!exchange.method().equals("GET")) {
      throw ApiException.methodNotAllowed();
    }
    String path = exchange.path().replaceFirst("/$", "");
    NavigableMap<String, List<KindRules<?>>> groups = groupVersions();
    written.keySet().removeIf(key -> key.startsWith(V3) && !groups.containsKey(key));
    List<KindRules<?>> group = groups.get(path);
    if (group != null) {
      send(exchange, path, JSON, group, () -> JsonWriter.bytes(document(Dialect.V3, group)));
    } else if (path.equals(V3)) {
      exchange.send(200, JSON, JsonWriter.bytes(index(groups)));
    } else if (path.equals(V2)) {
      List<KindRules<?>> all = groups.values().stream().flatMap(List::stream).toList();
      if (exchange.header("Accept").startsWith("application/com.github.proto-openapi.spec.v2")) {
        send(exchange, PROTOBUF, PROTOBUF, all, () -> Gnostic.encode(document(Dialect.V2, all)));
      } else {
        send(exchange, path, JSON, all, () -> JsonWriter.bytes(document(Dialect.V2, all)));
      }
    } else {
      throw ApiException.noSuchPath();
    }
  }

  /// The published kinds, by the path of their version 3 document.
  private NavigableMap<String, List<KindRules<?>>> groupVersions() {
    NavigableMap<String, List<KindRules<?>>> groups = new TreeMap<>();
    for (KindRules<?> rules : served.get()) {
      if (!rules.traits().has(Trait.HIDDEN)) {
        groups
            .computeIfAbsent(V3 + "/" + Documents.pathOf(rules.type()), _ -> new ArrayList<>())
            .add(rules);
      }
    }
    groups
        .values()
        .forEach(kinds -> kinds.sort(Comparator.comparing(rules -> rules.type().resource())));
    return groups;
  }

  private JsonObject index(Map<String, List<KindRules<?>>> groups) {
    JsonObject.Builder paths = new JsonObject.Builder();
    groups.forEach(
        (path, kinds) ->
            paths.put(
                path.substring(V3.length() + 1),
                JsonObject.of("serverRelativeURL", path + "?hash=" + fingerprint(kinds))));
    servedElsewhere
        .get()
        .forEach((path, url) -> paths.put(path, JsonObject.of("serverRelativeURL", url)));
    return JsonObject.of("paths", paths.build());
  }

  private static JsonObject document(Dialect dialect, List<KindRules<?>> kinds) {
    return Documents.write(dialect, kinds, BuiltInSchemas.definitions());
  }

  /// The hash in a URL says which kinds are served, not how this release describes them. So unlike
  /// upstream's, replies are not marked immutable, and clients check their copy's tag instead.
  private void send(
      Exchange exchange,
      String key,
      String mediaType,
      List<KindRules<?>> kinds,
      Supplier<byte[]> write) {
    String source = fingerprint(kinds);
    String held = exchange.header("If-None-Match");
    Written known = written.get(key);
    byte[] bytes = null;
    if (known == null || !known.source().equals(source) || !known.tag().equals(held)) {
      writing.lock();
      try {
        known = written.get(key);
        bytes = known != null && known.source().equals(source) ? known.bytes().get() : null;
        if (known == null || bytes == null) {
          bytes = write.get();
          known = new Written(source, "\"" + digest(bytes) + "\"", new SoftReference<>(bytes));
          written.put(key, known);
        }
      } finally {
        writing.unlock();
      }
    }
    exchange.addHeader("ETag", known.tag()).addHeader("Vary", "Accept");
    if (bytes == null || known.tag().equals(held)) {
      exchange.send(304);
    } else {
      exchange.send(200, mediaType, bytes);
    }
  }

  private String fingerprint(List<KindRules<?>> kinds) {
    return digest(
        kinds.stream()
            .map(rules -> fingerprints.computeIfAbsent(rules, OpenApi::fingerprint))
            .collect(joining())
            .getBytes(UTF_8));
  }

  private static String fingerprint(KindRules<?> rules) {
    List<String> facts = new ArrayList<>();
    facts.add(rules.type() + " " + rules.type().resource() + " " + rules.type().namespaced());
    facts.add(rules.traits().listKind());
    rules.subresources().forEach(door -> facts.add(door.name()));
    rules.openApiSchema().ifPresent(schema -> facts.add(schema.toString()));
    return digest(String.join("\n", facts).getBytes(UTF_8));
  }

  private static String digest(byte[] bytes) {
    try {
      return HexFormat.of()
          .withUpperCase()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e); // every JDK has it
    }
  }
}
