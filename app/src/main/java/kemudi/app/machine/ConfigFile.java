package kemudi.app.machine;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.api.core.Taint;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonBoolean;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonString;
import kemudi.model.json.MalformedException;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.settings.Setting;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import org.jspecify.annotations.Nullable;

/// Reads and writes a [Config]. It reports every fault of a file at once, and ignores nothing.
public final class ConfigFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final List<String> KEYS =
      List.of(
          "podRange",
          "serviceRange",
          "clusterDomain",
          "labels",
          "taints",
          "reserved",
          "runtimeSocket",
          "settings");
  private static final List<String> RESOURCES = List.of("cpu", "memory", "ephemeral-storage");
  private static final Pattern TAINT =
      Pattern.compile("([^=:]+)(?:=([^=:]*))?:(NoSchedule|PreferNoSchedule|NoExecute)");

  private final List<String> faults = new ArrayList<>();

  private ConfigFile() {}

  public static Config read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new MalformedException("it is larger than the limit of 1 MiB");
      }
      ConfigFile reader = new ConfigFile();
      List<Json> documents =
          YamlReader.readAll(bytes, key -> reader.faults.add(key + " is given twice"));
      if (documents.size() > 1) {
        throw new MalformedException("it holds " + documents.size() + " YAML documents, not one");
      }
      return documents.isEmpty()
          ? Config.NONE
          : reader.config(JsonReader.expectObject(documents.getFirst()));
    } catch (MalformedException e) {
      throw new Problem(
          "bad-config",
          file + " cannot be used: " + e.getMessage(),
          "Mend it; `kemudi up --help` shows an example.",
          e);
    } catch (IOException e) {
      throw new Problem(
          "bad-config",
          "Cannot read " + file + ": " + FileFailures.reason(e),
          "Check the path after --config.",
          e);
    }
  }

  /// Throws [MalformedException] for a tree that is no config.
  static Config fromJson(JsonObject json) {
    return new ConfigFile().config(json);
  }

  static JsonObject toJson(ClusterNetwork network, NodeChoices node) {
    return JsonObject.of("podRange", network.pods().toString())
        .with("serviceRange", network.services().toString())
        .with("clusterDomain", network.domain())
        .with("labels", texts(node.labels()))
        .with("taints", JsonArray.ofStrings(node.taints().stream().map(ConfigFile::text).toList()))
        .with("reserved", texts(node.reserved()))
        .with(
            "runtimeSocket",
            node.runtimeSocket().map(path -> Json.of(path.toString())).orElse(null));
  }

  private static JsonObject texts(Map<String, ?> values) {
    Map<String, Json> texts = new TreeMap<>();
    values.forEach((key, value) -> texts.put(key, Json.of(String.valueOf(value))));
    return JsonObject.from(texts);
  }

  private static String text(Taint taint) {
    return taint.key()
        + (taint.value().isEmpty() ? "" : "=" + taint.value())
        + ":"
        + taint.effect();
  }

  private Config config(JsonObject json) {
    json.keys().stream()
        .filter(key -> !KEYS.contains(key))
        .forEach(
            key -> faults.add(key + " is no setting (there are " + String.join(", ", KEYS) + ")"));
    Config config =
        new Config(
            value(
                "podRange",
                json.get("podRange"),
                text -> range(text, 8, ClusterNetwork.NODE_PREFIX)),
            value("serviceRange", json.get("serviceRange"), text -> range(text, 12, 27)),
            value(
                "clusterDomain",
                json.get("clusterDomain"),
                text -> checked(NameRule.DNS_SUBDOMAIN, text)),
            new NodeChoices(
                map("labels", json.get("labels"), ConfigFile::label),
                taints(json.get("taints")),
                map("reserved", json.get("reserved"), ConfigFile::reservation),
                value("runtimeSocket", json.get("runtimeSocket"), ConfigFile::socket)),
            map("settings", json.get("settings"), ConfigFile::setting));
    if (!faults.isEmpty()) {
      throw new MalformedException(String.join("; ", faults));
    }
    return config;
  }

  private <T> Optional<T> value(String path, @Nullable Json value, Function<String, T> parser) {
    try {
      return switch (value) {
        case null -> Optional.empty();
        case JsonString(String text) -> Optional.of(parser.apply(text));
        case JsonNumber _ when path.startsWith("reserved.") ->
            Optional.of(parser.apply(value.toString()));
        // `yes`, `1.10` and `010` have lost their spelling by now.
        case JsonNumber _, JsonBoolean _ ->
            throw new IllegalArgumentException("put the value in quotes");
        case JsonNull _ -> throw new IllegalArgumentException("the value is missing");
        case JsonObject _, JsonArray _ ->
            throw new IllegalArgumentException("expected one value, not a list or map");
      };
    } catch (IllegalArgumentException e) {
      faults.add(path + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  private <T> Map<String, T> map(
      String path, @Nullable Json value, BiFunction<String, String, T> parser) {
    Map<String, T> result = new TreeMap<>();
    if (value instanceof JsonObject entries) {
      entries.forEach(
          (key, inner) ->
              value(path + "." + key, inner, text -> parser.apply(key, text))
                  .ifPresent(parsed -> result.put(key, parsed)));
    } else if (value != null && !(value instanceof JsonNull)) {
      faults.add(path + ": expected lines such as `name: value`");
    }
    return Collections.unmodifiableMap(result);
  }

  private List<Taint> taints(@Nullable Json value) {
    List<Taint> taints = new ArrayList<>();
    if (value instanceof JsonArray items) {
      for (int i = 0; i < items.size(); i++) {
        Json item = items.get(i) instanceof JsonObject fields ? spelledOut(fields) : items.get(i);
        value("taints[" + i + "]", item, ConfigFile::taint).ifPresent(taints::add);
      }
    } else if (value != null && !(value instanceof JsonNull)) {
      faults.add("taints: expected a list such as [\"key=value:NoSchedule\"]");
    }
    if (taints.stream().map(taint -> taint.key() + ":" + taint.effect()).distinct().count()
        < taints.size()) {
      faults.add("taints: two have the same key and effect");
    }
    return List.copyOf(taints);
  }

  /// A taint as a Node's spec has it, in the form that `kubectl taint` takes.
  private static Json spelledOut(JsonObject fields) {
    boolean plain =
        fields.keys().stream()
            .allMatch(
                key ->
                    List.of("key", "value", "effect").contains(key)
                        && fields.get(key) instanceof JsonString);
    return Json.of(
        plain
            ? fields.string("key") + "=" + fields.string("value") + ":" + fields.string("effect")
            : fields.toString());
  }

  private static Taint taint(String text) {
    Matcher parts = TAINT.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          text + " is not key[=value]:EFFECT, with NoSchedule, PreferNoSchedule or NoExecute");
    }
    return Taint.EMPTY
        .withKey(checked(NameRule.QUALIFIED_NAME, parts.group(1)))
        .withValue(checked(NameRule.LABEL_VALUE, requireNonNullElse(parts.group(2), "")))
        .withEffect(parts.group(3));
  }

  private static Cidr range(String text, int widest, int narrowest) {
    Cidr range = Cidr.parse(text);
    if (range.network().isV6() || range.prefix() < widest || range.prefix() > narrowest) {
      throw new IllegalArgumentException(
          text + " is not an IPv4 range of /" + widest + " to /" + narrowest);
    }
    if (!range.toString().equals(text)) {
      throw new IllegalArgumentException(
          text + " does not start at its first address, as " + range + " does");
    }
    if (Stream.of("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3")
        .map(Cidr::parse)
        .anyMatch(range::overlaps)) {
      throw new IllegalArgumentException(text + " has addresses that cannot be routed");
    }
    return range;
  }

  private static String label(String key, String value) {
    checked(NameRule.QUALIFIED_NAME, key);
    return checked(NameRule.LABEL_VALUE, value);
  }

  private static String setting(String name, String text) {
    var _ =
        Setting.named(name)
            .orElseThrow(() -> new IllegalArgumentException("there is no such cluster setting"))
            .parser()
            .apply(text);
    return text;
  }

  private static Quantity reservation(String resource, String text) {
    if (!RESOURCES.contains(resource)) {
      throw new IllegalArgumentException(
          "only " + String.join(", ", RESOURCES) + " can be reserved");
    }
    Quantity amount = Quantity.parse(text);
    if (amount.signum() < 0) {
      throw new IllegalArgumentException(text + " is negative");
    }
    return amount;
  }

  private static Path socket(String text) {
    Path path = Path.of(text.replaceFirst("^unix://", ""));
    if (!path.isAbsolute()) {
      throw new IllegalArgumentException(
          text + " is not a whole path, such as /run/crio/crio.sock");
    }
    return path;
  }

  private static String checked(NameRule rule, String text) {
    if (!rule.accepts(text)) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not valid: " + rule.problems(text).getFirst());
    }
    return text;
  }
}
