package kemudi.app.doctor.login;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.machine.FileFailures;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.json.YamlReader;

/// One kubeconfig file, taken apart.
///
/// @param slips what kubectl passes over in silence, though its author meant something by it
record KubeconfigFile(Path path, String currentContext, List<Entry> entries, List<Finding> slips) {
  private static final int MOST_BYTES = 16 << 20;
  private static final List<String> KINDS = List.of("cluster", "user", "context");
  private static final Map<String, String> KEYS =
      Map.of(
          "file",
          "apiVersion kind preferences clusters users contexts current-context",
          "cluster",
          "server tls-server-name insecure-skip-tls-verify certificate-authority certificate-authority-data proxy-url disable-compression",
          "user",
          "client-certificate client-certificate-data client-key client-key-data token tokenFile as as-uid as-groups as-user-extra username password auth-provider exec",
          "context",
          "cluster user namespace");

  /// Throws [Unusable] where kubectl would refuse the file.
  static KubeconfigFile read(Path path) {
    List<Finding> slips = new ArrayList<>();
    JsonObject config = document(path, slips);
    for (var wanted : List.of(Map.entry("kind", "Config"), Map.entry("apiVersion", "v1"))) {
      String given = config.string(wanted.getKey());
      if (!given.isEmpty() && !given.equals(wanted.getValue())) {
        Finding wrong =
            LoginCode.KUBECONFIG_BAD_VALUE.in(
                path,
                "Its %s is \"%s\", so it is not read as a kubeconfig."
                    .formatted(wanted.getKey(), given),
                "Write `%s: %s`, once.".formatted(wanted.getKey(), wanted.getValue()));
        throw new Unusable(slips.isEmpty() ? wrong : slips.getFirst().causing(wrong));
      }
    }
    slips.addAll(unknownKeys(path, "file", "the file", config));
    List<Entry> entries =
        KINDS.stream().flatMap(kind -> entries(path, config, kind).stream()).toList();
    return new KubeconfigFile(path, config.string("current-context"), entries, slips);
  }

  /// Whether a file holds no entry, as after `kemudi reset`.
  static boolean isBlank(Path path) {
    try {
      KubeconfigFile file = read(path);
      return file.entries.isEmpty() && file.slips.isEmpty();
    } catch (Unusable _) {
      return false;
    }
  }

  static byte[] bytes(Path path) throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      byte[] content = in.readNBytes(MOST_BYTES + 1);
      if (content.length > MOST_BYTES) {
        throw new IOException("it is larger than " + (MOST_BYTES >> 20) + " MiB");
      }
      return content;
    }
  }

  private static JsonObject document(Path path, List<Finding> slips) {
    try {
      List<Json> documents = YamlReader.readAll(bytes(path), key -> slips.add(twice(path, key)));
      if (documents.size() > 1) {
        slips.add(
            LoginCode.KUBECONFIG_KEY_TWICE.in(
                path,
                "It holds " + documents.size() + " YAML documents, and only the first is read.",
                "Keep them in separate files, and list those in KUBECONFIG with colons between."));
      }
      return documents.isEmpty() ? JsonObject.EMPTY : JsonReader.expectObject(documents.getFirst());
    } catch (IOException e) {
      throw new Unusable(
          LoginCode.KUBECONFIG_UNREADABLE.in(
              path,
              "It cannot be read: " + FileFailures.reason(e) + ".",
              e instanceof AccessDeniedException
                  ? "Run this with sudo, or get a kubeconfig of your own from `sudo kemudi kubeconfig`."
                  : "Name a kubeconfig with --kubeconfig or KUBECONFIG."));
    } catch (MalformedException e) {
      throw malformed(path, String.valueOf(e.getMessage()));
    }
  }

  private static Finding twice(Path path, String key) {
    return LoginCode.KUBECONFIG_KEY_TWICE.in(
        path,
        "The key "
            + key
            + " is given twice. kubectl takes the last, and stricter readers refuse the file.",
        "Take one " + key + " out of " + path + ".");
  }

  private static Unusable malformed(Path path, String why) {
    return new Unusable(
        LoginCode.KUBECONFIG_UNREADABLE.in(
            path,
            "It is no kubeconfig: " + why + ".",
            "Mend that, or get a new one from `sudo kemudi kubeconfig` on a server."));
  }

  private static List<Entry> entries(Path path, JsonObject config, String kind) {
    String list = kind + "s";
    Json given = config.get(list);
    if (given != null && !(given instanceof JsonArray || given instanceof JsonNull)) {
      throw malformed(path, list + " must be a list, with `- ` before each entry");
    }
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (JsonObject item : config.array(list).objects()) {
      Entry entry = new Entry(path, kind, item.string("name"), item.object(kind));
      Optional<String> stray =
          item.keys().stream()
              .filter(keys(kind)::contains)
              .filter(key -> !key.equals(kind))
              .findFirst();
      if (entry.fields().isEmpty() && stray.isPresent()) {
        throw malformed(
            path,
            "the " + stray.get() + " of " + entry + " must be indented under `" + kind + ":`");
      }
      if (entries.put(entry.name(), entry) != null) {
        throw new Unusable(
            LoginCode.KUBECONFIG_KEY_TWICE.in(
                path,
                "It has " + entry + " twice, so kubectl refuses it.",
                "Rename or delete one of them."));
      }
    }
    return List.copyOf(entries.values());
  }

  static List<Finding> unknownKeys(Entry entry) {
    return unknownKeys(entry.file(), entry.kind(), entry.toString(), entry.fields());
  }

  private static List<Finding> unknownKeys(
      Path path, String kind, String owner, JsonObject fields) {
    return fields.keys().stream()
        .filter(key -> !key.equals("extensions") && !keys(kind).contains(key))
        // A long one is a value that has slipped, and may be a secret.
        .map(key -> key.length() > 32 ? "of " + key.length() + " characters" : key)
        .map(
            key ->
                LoginCode.KUBECONFIG_KEY_UNKNOWN.in(
                    path,
                    "The key " + key + " of " + owner + " means nothing there, and is ignored.",
                    "Mend the spelling or indentation of the key %s. Known there: %s."
                        .formatted(key, String.join(", ", keys(kind)))))
        .toList();
  }

  private static List<String> keys(String kind) {
    return List.of(requireNonNull(KEYS.get(kind)).split(" "));
  }
}
