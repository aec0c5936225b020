package kemudi.server.patch;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.json.JsonWriter;

/// JSON patch (RFC 6902), with the leniencies that scripts written for Kubernetes rely on: a
/// negative index counts from the end, `replace` may name a missing key, and a missing key or value
/// reads as `null`.
public final class JsonPatch {
  public static final int MAX_OPERATIONS = 10_000;

  /// Roughly how many bytes of JSON all `copy` operations together may add.
  public static final int MAX_COPIED_BYTES = 3 << 20;

  /// How many entries all operations together may visit. Each rebuilds the containers on its path,
  /// so many operations on one huge list would otherwise hold a core for minutes.
  private static final int MAX_WORK = 100_000_000;

  private static final Pattern INDEX = Pattern.compile("-?\\d{1,9}");

  private Json document;
  private String operationAtHand = "";
  private long copied;
  private long work;

  private JsonPatch(Json document) {
    this.document = document;
  }

  public static JsonObject apply(JsonObject target, Json patch) {
    List<JsonObject> operations = operations(patch);
    JsonPatch run = new JsonPatch(target);
    operations.forEach(run::perform);
    if (run.document instanceof JsonObject result) {
      return result;
    }
    throw run.rejected("the result is not an object");
  }

  private static List<JsonObject> operations(Json patch) {
    if (patch == JsonNull.NULL) {
      return List.of();
    }
    if (!(patch instanceof JsonArray array) || array.objects().size() != array.size()) {
      throw ApiException.badRequest(
          "error decoding patch: a JSON patch must be an array of operations, such as"
              + " [{\"op\":\"remove\",\"path\":\"/spec/paused\"}]");
    }
    if (array.size() > MAX_OPERATIONS) {
      throw ApiException.tooLarge(
          "The allowed maximum operations in a JSON patch is %d, got %d"
              .formatted(MAX_OPERATIONS, array.size()));
    }
    return array.objects();
  }

  private void perform(JsonObject operation) {
    operationAtHand = operation.string("op") + " " + operation.string("path");
    List<String> path = pointer(operation, "path");
    Json value = requireNonNullElse(operation.get("value"), JsonNull.NULL);
    switch (operation.string("op")) {
      case "add" -> put(path, value, true);
      case "replace" -> put(path, value, false);
      case "remove" -> remove(path);
      case "move" -> put(path, remove(pointer(operation, "from")), true);
      case "copy" -> {
        Json source = find(pointer(operation, "from"));
        copied += JsonWriter.bytes(source).length;
        if (copied > MAX_COPIED_BYTES) {
          throw rejected("copies add more than the limit of " + MAX_COPIED_BYTES + " bytes");
        }
        put(path, source, true);
      }
      case "test" -> {
        if (!find(path).equals(value)) {
          throw rejected("the value is not the expected one");
        }
      }
      default -> throw rejected("op must be add, remove, replace, move, copy or test");
    }
  }

  private List<String> pointer(JsonObject operation, String field) {
    if (!(operation.get(field) instanceof JsonString(String text))
        || !(text.isEmpty() || text.startsWith("/"))) {
      throw rejected(field + " must be a JSON pointer, which starts with /");
    }
    List<String> steps =
        Arrays.stream(text.split("/", Json.MAX_DEPTH + 2))
            .skip(1)
            .map(step -> step.replace("~1", "/").replace("~0", "~"))
            .toList();
    checkDepth(steps.size());
    return steps;
  }

  private Json find(List<String> path) {
    if (path.isEmpty()) {
      return document;
    }
    Json parent = document;
    for (String step : path.subList(0, path.size() - 1)) {
      parent = child(parent, step);
    }
    return parent instanceof JsonObject object && !object.has(path.getLast())
        ? JsonNull.NULL
        : child(parent, path.getLast());
  }

  private void put(List<String> path, Json value, boolean insert) {
    checkDepth(path.size() + depth(value));
    document =
        path.isEmpty()
            ? value
            : edit(document, path, parent -> with(parent, path.getLast(), value, insert));
  }

  private Json remove(List<String> path) {
    if (path.isEmpty()) {
      throw rejected("the whole document cannot be removed");
    }
    Json removed = find(path);
    document = edit(document, path, parent -> without(parent, path.getLast()));
    return removed;
  }

  /// Changes the container that holds the path's last step.
  private Json edit(Json value, List<String> path, UnaryOperator<Json> change) {
    if (path.size() == 1) {
      return change.apply(value);
    }
    Json changed = edit(child(value, path.getFirst()), path.subList(1, path.size()), change);
    return with(value, path.getFirst(), changed, false);
  }

  private Json child(Json parent, String step) {
    Json child =
        parent instanceof JsonArray array ? array.get(index(step, array.size())) : parent.at(step);
    if (child == null) {
      throw missing(step);
    }
    return child;
  }

  private Json with(Json parent, String step, Json value, boolean insert) {
    if (parent instanceof JsonObject object) {
      charge(object.size());
      return object.with(step, value);
    }
    List<Json> items = items(parent, step);
    if (insert) {
      items.add(step.equals("-") ? items.size() : index(step, items.size() + 1), value);
    } else {
      items.set(index(step, items.size()), value);
    }
    return new JsonArray(items);
  }

  private Json without(Json parent, String step) {
    if (parent instanceof JsonObject object && object.has(step)) {
      charge(object.size());
      return object.without(step);
    }
    List<Json> items = items(parent, step);
    items.remove(index(step, items.size()));
    return new JsonArray(items);
  }

  private List<Json> items(Json parent, String step) {
    if (!(parent instanceof JsonArray array)) {
      throw missing(step);
    }
    charge(array.size());
    return new ArrayList<>(array.items());
  }

  private int index(String step, int size) {
    int index = INDEX.matcher(step).matches() ? Integer.parseInt(step) : size;
    if (index >= size || index < -size) {
      throw rejected("the list has no index \"" + step + "\"");
    }
    return index < 0 ? index + size : index;
  }

  private int depth(Json value) {
    charge(1);
    int deepest = 0;
    if (value instanceof JsonObject object) {
      for (int i = 0; i < object.size(); i++) {
        deepest = Math.max(deepest, depth(object.valueAt(i)));
      }
    } else if (value instanceof JsonArray array) {
      for (Json item : array) {
        deepest = Math.max(deepest, depth(item));
      }
    }
    return deepest + 1;
  }

  private void checkDepth(int depth) {
    if (depth > Json.MAX_DEPTH) {
      throw rejected("the result nests deeper than the limit of " + Json.MAX_DEPTH + " levels");
    }
  }

  private void charge(int entries) {
    work += entries;
    if (work > MAX_WORK) {
      throw ApiException.tooLarge(
          "the JSON patch visits more than the limit of " + MAX_WORK + " values; split it up");
    }
  }

  private ApiException missing(String step) {
    return rejected("the document has no \"" + step + "\" there");
  }

  /// Upstream gives the first sentence alone, which leaves the user to guess the operation.
  private ApiException rejected(String why) {
    return ApiException.of(
            422,
            "Invalid",
            "the server rejected our request due to an error in our request: %s: %s"
                .formatted(operationAtHand, why))
        .withDetails(details -> details);
  }
}
