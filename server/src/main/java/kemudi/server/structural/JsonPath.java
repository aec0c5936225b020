package kemudi.server.structural;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;

/// A path in kubectl's dialect of JSONPath, such as
/// `.status.conditions[?(@.type=="Ready")].status`.
public final class JsonPath {
  private static final int LONGEST = 1024;
  private static final Pattern STEP =
      Pattern.compile(
          "\\G(?:(?<deep>\\.(?=\\.))|(?<all>\\.\\*|\\.?\\[\\*])"
              + "|\\.?\\[(?<quote>['\"])(?<quoted>.*?)\\k<quote>]"
              + "|\\.?\\[(?<from>-?\\d{1,9})?(?<range>:(?<to>-?\\d{1,9})?)?]"
              + "|\\.?\\[\\?\\(\\s*@(?<left>[^!<>=)]*?)\\s*(?:(?<operator>[!<>=]=|[<>])\\s*(?<right>.*?)\\s*)?\\)]"
              + "|\\.(?<name>(?:\\\\.|[^.\\[\\]\\s,\\\\])++))");

  private sealed interface Step {}

  private record Key(String name) implements Step {}

  private record Children() implements Step {}

  private record Descendants() implements Step {}

  /// Negative places count from the end.
  private record Slice(int from, int to) implements Step {}

  private record Where(JsonPath left, String operator, String right) implements Step {}

  private final List<Step> steps;

  private JsonPath(List<Step> steps) {
    this.steps = steps;
  }

  public static Optional<JsonPath> parse(String text) {
    List<Step> steps = new ArrayList<>();
    int end = 0;
    for (Matcher found = STEP.matcher(text);
        text.length() <= LONGEST && found.find();
        end = found.end()) {
      Optional<Step> step = step(found);
      if (step.isEmpty()) {
        return Optional.empty();
      }
      steps.add(step.get());
    }
    return end == text.length() ? Optional.of(new JsonPath(steps)) : Optional.empty();
  }

  private static Optional<Step> step(Matcher found) {
    if (found.group("left") != null) {
      String operator = Objects.toString(found.group("operator"), "");
      String right =
          Objects.toString(found.group("right"), "").replaceFirst("^(['\"])(.*)\\1$", "$2");
      return parse(found.group("left")).map(left -> new Where(left, operator, right));
    }
    String name = found.group(found.group("name") == null ? "quoted" : "name");
    if (name != null) {
      return Optional.of(new Key(name.replaceAll("\\\\(.)", "$1")));
    }
    if (found.group("deep") != null || found.group("all") != null) {
      return Optional.of(found.group("all") == null ? new Descendants() : new Children());
    }
    int from = Integer.parseInt(Objects.toString(found.group("from"), "0"));
    int to =
        found.group("range") == null
            ? from + 1
            : Integer.parseInt(Objects.toString(found.group("to"), "0"));
    return Optional.of(new Slice(from, to == 0 ? Integer.MAX_VALUE : to));
  }

  /// The keys that it follows, if it does nothing else.
  public Optional<List<String>> keys() {
    return steps.stream().allMatch(Key.class::isInstance)
        ? Optional.of(steps.stream().map(step -> ((Key) step).name()).toList())
        : Optional.empty();
  }

  public Optional<Json> first(Json root) {
    List<Json> found = List.of(root);
    for (Step step : steps) {
      Set<Json> seen = Collections.newSetFromMap(new IdentityHashMap<>());
      found = found.stream().flatMap(value -> follow(step, value)).filter(seen::add).toList();
    }
    return found.stream().findFirst();
  }

  /// A value as a table or a selector shows it.
  public static String text(Json value) {
    return value instanceof JsonString(String text) ? text : value.toString();
  }

  private static Stream<Json> follow(Step step, Json value) {
    List<Json> items = value instanceof JsonArray array ? array.items() : List.of();
    return switch (step) {
      case Key(String name) -> Stream.ofNullable(value.at(name));
      case Children() ->
          value instanceof JsonObject object
              ? IntStream.range(0, object.size()).mapToObj(object::valueAt)
              : items.stream();
      case Descendants() ->
          Stream.concat(
              Stream.of(value),
              follow(new Children(), value).flatMap(child -> follow(step, child)));
      case Slice(int from, int to) ->
          IntStream.range(place(from, items), place(to, items)).mapToObj(items::get);
      case Where where ->
          items.stream()
              .filter(
                  item -> where.left().first(item).filter(left -> holds(where, left)).isPresent());
    };
  }

  private static int place(int index, List<Json> items) {
    return Math.clamp(index < 0 ? items.size() + index : index, 0, items.size());
  }

  private static boolean holds(Where where, Json left) {
    int order =
        left instanceof JsonNumber number && where.right().matches("-?\\d+(\\.\\d+)?")
            ? Double.compare(number.doubleValue(), Double.parseDouble(where.right()))
            : text(left).compareTo(where.right());
    return switch (where.operator()) {
      case "==" -> order == 0;
      case "!=" -> order != 0;
      case "<" -> order < 0;
      case "<=" -> order <= 0;
      case ">" -> order > 0;
      case ">=" -> order >= 0;
      default -> true;
    };
  }
}
