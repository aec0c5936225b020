package kemudi.model.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/// Reads YAML, and so JSON too, into trees. It takes files as people save them: a byte-order mark,
/// UTF-16, CRLF and empty documents change nothing. Every failure is a [MalformedException].
public final class YamlReader {
  /// How much aliases may add to a text, in characters, so that a small one cannot become huge.
  static final int MAX_ALIASED = 3 << 20;

  /// A value, with about its length as text and its depth when every alias in it is spelled out.
  private record Node(Json value, long weight, int depth) {}

  private final Iterator<Event> events;
  private final Consumer<String> duplicates;
  private final Map<String, Node> anchors = new HashMap<>();
  private long aliased;
  private int duplicatesSeen;

  /// The keys and indexes that lead to the value at hand.
  private final List<Object> path = new ArrayList<>();

  private YamlReader(Iterator<Event> events, Consumer<String> duplicates) {
    this.events = events;
    this.duplicates = duplicates;
  }

  /// The one object in a text.
  public static JsonObject readObject(String text) {
    List<Json> documents = readAll(text.getBytes(UTF_8), _ -> {});
    if (documents.size() != 1) {
      throw new MalformedException("expected one YAML document but found " + documents.size());
    }
    return JsonReader.expectObject(documents.getFirst());
  }

  /// Each document that is not empty. Of a key that is given twice the last value counts, and
  /// `duplicates` hears its path.
  public static List<Json> readAll(byte[] bytes, Consumer<String> duplicates) {
    if (startsLikeJson(bytes)) {
      List<String> repeated = new ArrayList<>();
      try {
        Json document =
            JsonReader.read(bytes, repeated::add); // quicker, and JSON may indent with tabs
        repeated.forEach(duplicates);
        return List.of(document);
      } catch (MalformedException _) {
        // YAML's flow style starts the same way, so the YAML parser has the last word.
      }
    }
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            .setBufferSize(Math.max(bytes.length, 1))
            .build();
    try {
      Iterable<Event> events =
          new Parse(settings).parseInputStream(new ByteArrayInputStream(bytes));
      return new YamlReader(events.iterator(), duplicates).documents();
    } catch (MarkedYamlEngineException e) {
      String line =
          e.getProblemMark().map(mark -> "line " + (mark.getLine() + 1) + ": ").orElse("");
      throw new MalformedException("invalid YAML: " + line + e.getProblem(), e);
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw new MalformedException("invalid YAML: " + e.getMessage(), e);
    }
  }

  private static boolean startsLikeJson(byte[] bytes) {
    for (byte b : bytes) {
      if (b > ' ') { // passes over white space and a byte-order mark
        return b == '{';
      }
    }
    return false;
  }

  private List<Json> documents() {
    List<Json> documents = new ArrayList<>();
    while (events.hasNext()) {
      if (events.next() instanceof DocumentStartEvent) {
        anchors.clear();
        Json document = node(events.next(), 1).value();
        if (document != JsonNull.NULL) {
          documents.add(document);
        }
      }
    }
    return documents;
  }

  private Node node(Event event, int level) {
    if (level > Json.MAX_DEPTH) {
      throw MalformedException.tooDeep();
    }
    if (event instanceof AliasEvent alias) {
      return alias(alias.getAlias().getValue(), level);
    }
    Node node =
        switch (event) {
          case ScalarEvent scalar -> new Node(scalar(scalar), scalar.getValue().length() + 1L, 1);
          case MappingStartEvent _ -> mapping(level);
          default -> sequence(level);
        };
    ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), node));
    return node;
  }

  private Node alias(String name, int level) {
    Node node = anchors.get(name);
    if (node == null) {
      throw new MalformedException("invalid YAML: the alias *" + name + " has no anchor before it");
    }
    aliased += node.weight();
    if (aliased > MAX_ALIASED) {
      throw new MalformedException(
          "YAML aliases expand past the limit of " + (MAX_ALIASED >> 20) + " MiB");
    }
    if (level + node.depth() - 1 > Json.MAX_DEPTH) {
      throw MalformedException.tooDeep();
    }
    return node;
  }

  private static Json scalar(ScalarEvent scalar) {
    String tag = scalar.getTag().orElse("");
    boolean typed =
        tag.isEmpty() ? scalar.isPlain() : tag.matches("tag:yaml.org,2002:(int|float|bool|null)");
    return typed ? YamlScalars.resolve(scalar.getValue()) : Json.of(scalar.getValue());
  }

  private Node sequence(int level) {
    List<Json> items = new ArrayList<>();
    long weight = 2;
    int depth = 0;
    for (Event event = events.next(); !(event instanceof SequenceEndEvent); event = events.next()) {
      path.add(items.size());
      Node item = node(event, level + 1);
      path.removeLast();
      items.add(item.value());
      weight += item.weight();
      depth = Math.max(depth, item.depth());
    }
    return new Node(new JsonArray(items), weight, depth + 1);
  }

  private Node mapping(int level) {
    Map<String, Json> own = new HashMap<>();
    Map<String, Json> merged = new HashMap<>();
    long weight = 2;
    int depth = 0;
    for (Event event = events.next(); !(event instanceof MappingEndEvent); event = events.next()) {
      boolean merge =
          event instanceof ScalarEvent scalar && scalar.isPlain() && scalar.getValue().equals("<<");
      String key = key(node(event, level + 1).value());
      path.add(key);
      Node value = node(events.next(), level + 1);
      weight += key.length() + value.weight();
      depth = Math.max(depth, value.depth());
      if (merge) {
        for (Json source :
            value.value() instanceof JsonArray many ? many.items() : List.of(value.value())) {
          JsonReader.expectObject(source).forEach(merged::putIfAbsent);
        }
      } else if (own.put(key, value.value()) != null
          && duplicatesSeen++ < JsonReader.MAX_DUPLICATES) {
        duplicates.accept(JsonReader.pathText(path));
      }
      path.removeLast();
    }
    merged.putAll(own);
    return new Node(JsonObject.from(merged), weight, depth + 1);
  }

  private String key(Json key) {
    return switch (key) {
      case JsonString(String text) -> text;
      case JsonNumber _, JsonBoolean _ -> key.toString();
      case JsonObject _, JsonArray _, JsonNull _ ->
          throw new MalformedException(
              "invalid YAML: a key in \""
                  + JsonReader.pathText(path)
                  + "\" is "
                  + key.typeName()
                  + ", not text");
    };
  }
}
