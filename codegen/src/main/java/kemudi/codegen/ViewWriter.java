package kemudi.codegen;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/// Writes the typed view of one definition. `kemudi.model.view` documents the methods it gets.
final class ViewWriter {
  private static final String IMPORTS =
      """
      import java.time.Instant;
      import java.util.List;
      import java.util.Map;
      import java.util.function.UnaryOperator;
      import kemudi.model.json.Json;
      import kemudi.model.json.JsonObject;
      import kemudi.model.value.IntOrString;
      import kemudi.model.value.Quantity;
      import kemudi.model.view.Codec;
      import org.jspecify.annotations.Nullable;
      """;

  private final Catalog catalog;
  private final Definition definition;
  private final StringBuilder out = new StringBuilder();

  ViewWriter(Catalog catalog, Definition definition) {
    this.catalog = catalog;
    this.definition = definition;
  }

  static String packageInfo(String name) {
    return "@org.jspecify.annotations.NullMarked\npackage " + name + ";\n";
  }

  static String capitalized(String word) {
    return Character.toUpperCase(word.charAt(0)) + word.substring(1);
  }

  String write() {
    Kind kind = catalog.kinds().get(definition.shortName());
    out.append("package %s;\n\n%s\n".formatted(definition.javaPackage(), IMPORTS));
    Map<String, String> words = new HashMap<>(Map.of("Self", definition.simpleName()));
    if (kind == null) {
      emit("public record $Self(JsonObject json) implements kemudi.model.view.View {", words);
      emit("  public static final $Self EMPTY = new $Self(JsonObject.EMPTY);", words);
    } else {
      resourceHeader(kind, words);
    }
    emit("  public static final Codec<$Self> CODEC = Codec.ofView($Self::new);", words);
    for (var property : definition.schema().path("properties").properties()) {
      if (kind == null || !Set.of("apiVersion", "kind", "metadata").contains(property.getKey())) {
        field(property.getKey(), Shape.of(property.getValue()), words);
      }
    }
    return out.append("}\n").toString();
  }

  private void resourceHeader(Kind kind, Map<String, String> words) {
    words.put("Type", "kemudi.model.object.ResourceType");
    words.put(
        "arguments",
        "\"%s\", \"%s\", \"%s\", \"%s\", %s, \"%s\""
            .formatted(
                kind.group(),
                kind.version(),
                kind.name(),
                kind.resource(),
                kind.namespaced(),
                definition.name()));
    emit(
        """
        public record $Self(JsonObject json) implements kemudi.model.object.Resource<$Self> {
          public static final $Type<$Self> TYPE = $Type.builtIn($arguments, $Self::new);
          public static final $Self EMPTY = TYPE.empty();
          @Override public $Type<$Self> resourceType() { return TYPE; }\
        """,
        words);
  }

  private void field(String jsonName, Shape shape, Map<String, String> words) {
    String presence = catalog.presences().of(definition, jsonName);
    String name = javaName(jsonName);
    words.put("key", '"' + jsonName + '"');
    words.put("get", SourceVersion.isKeyword(name) ? name + "Value" : name);
    words.put("Name", capitalized(name));
    words.put("Type", type(shape));
    words.put("codec", codec(shape));
    words.put("put", presence.equals("OMIT_EMPTY") ? "putUnlessEmpty" : "put");
    out.append('\n');
    boolean pointer = presence.equals("OPTIONAL") || presence.equals("NULLABLE");
    switch (shape) {
      case Shape.Leaf leaf ->
          leaf(leaf, leaf.zero.isEmpty() || (pointer && leaf != Shape.Leaf.BYTES), words);
      case Shape.Struct _ -> struct(pointer, words);
      case Shape.ListOf(Shape items) -> list(items, words);
      case Shape.MapOf(Shape values) -> map(values, words);
    }
  }

  private void leaf(Shape.Leaf leaf, boolean nullable, Map<String, String> words) {
    words.put("Plain", leaf.plain);
    if (nullable) {
      nullable(words);
      emit(
          "  public $Plain $get_Or($Plain fallback) { return $codec.getOr(json, $key, fallback); }",
          words);
    } else {
      plain(leaf.plain, leaf.zero, words);
    }
  }

  private void struct(boolean nullable, Map<String, String> words) {
    if (nullable) {
      nullable(words);
      emit(
          "  public $Type $get_OrEmpty() { return $codec.getOr(json, $key, $Type.EMPTY); }", words);
    } else {
      plain(requireNonNull(words.get("Type")), words.get("Type") + ".EMPTY", words);
    }
    emit(
        "  public $Self edit$Name(UnaryOperator<$Type> change) {"
            + " return with$Name(change.apply($codec.getOr(json, $key, $Type.EMPTY))); }",
        words);
  }

  private void list(Shape items, Map<String, String> words) {
    words.put("Item", type(items));
    words.put("items", codec(items));
    plain("List<" + type(items) + ">", "List.of()", words);
    emit(
        "  public $Self addTo$Name($Item item) { return new $Self($items.append(json, $key, item)); }",
        words);
    if (items instanceof Shape.Struct) {
      emit(
          "  public $Self editEachOf$Name(UnaryOperator<$Item> change) {"
              + " return new $Self($items.editEach(json, $key, change)); }",
          words);
    }
  }

  private void map(Shape values, Map<String, String> words) {
    words.put("Item", type(values));
    words.put("items", codec(values));
    plain("Map<String, " + type(values) + ">", "Map.of()", words);
    emit(
        """
          public $Self putIn$Name(String name, $Item value) { return new $Self($items.putEntry(json, $key, name, value)); }
          public $Self removeFrom$Name(String name) { return new $Self(Codec.removeEntry(json, $key, name)); }\
        """,
        words);
  }

  private void nullable(Map<String, String> words) {
    words.put("Maybe", requireNonNull(words.get("Type")).replaceFirst("\\w+$", "@Nullable $0"));
    emit(
        """
          public $Maybe $get() { return $codec.get(json, $key); }
          public $Self with$Name($Maybe value) { return new $Self($codec.put(json, $key, value)); }\
        """,
        words);
  }

  private void plain(String type, String zero, Map<String, String> words) {
    words.put("Plain", type);
    words.put("zero", zero);
    emit(
        """
          public $Plain $get() { return $codec.getOr(json, $key, $zero); }
          public $Self with$Name($Plain value) { return new $Self($codec.$put(json, $key, value)); }\
        """,
        words);
  }

  private String type(Shape shape) {
    return switch (shape) {
      case Shape.Leaf leaf -> leaf.boxed;
      case Shape.Struct(String name) -> {
        Definition target = catalog.definition(name);
        yield target.javaPackage().equals(definition.javaPackage())
            ? target.simpleName()
            : target.javaName();
      }
      case Shape.ListOf(Shape items) -> "List<" + type(items) + ">";
      case Shape.MapOf(Shape values) -> "Map<String, " + type(values) + ">";
    };
  }

  private String codec(Shape shape) {
    return switch (shape) {
      case Shape.Leaf leaf -> leaf.boxed.equals("Json") ? "Codec.RAW" : "Codec." + leaf;
      case Shape.Struct _ -> type(shape) + ".CODEC";
      case Shape.ListOf(Shape items) -> codec(items) + ".list()";
      case Shape.MapOf(Shape values) -> codec(values) + ".map()";
    };
  }

  /// Makes `x-kubernetes-list-type` into `xKubernetesListType`, and `$ref` into `ref`.
  private static String javaName(String jsonName) {
    return Pattern.compile("-(\\w)")
        .matcher(jsonName.replace("$", ""))
        .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
  }

  /// Appends a line in which each `$word` is replaced. An underscore ends a word and is dropped.
  private void emit(String template, Map<String, String> words) {
    Matcher placeholders = Pattern.compile("\\$([A-Za-z]+)_?").matcher(template);
    out.append(
        placeholders.replaceAll(
            match -> Matcher.quoteReplacement(requireNonNull(words.get(match.group(1))))));
    out.append('\n');
  }
}
