package kemudi.server.api;

import java.util.List;
import kemudi.model.api.meta.ListMeta;
import kemudi.model.json.JsonObject;
import kemudi.server.rules.KindRules;

/// What a request that succeeded answers, before any encoding.
public sealed interface Reply {
  /// One object, or a `Status`.
  record One(int code, Item item) implements Reply {
    static One of(int code, JsonObject tree) {
      return new One(code, new Item.Built(tree));
    }
  }

  /// A list, or a page of one.
  record Many(KindRules<?> kind, List<Item> items, ListMeta metadata) implements Reply {
    /// The list without its items.
    public JsonObject envelope() {
      String listKind = kind.traits().listKind();
      return JsonObject.of("metadata", metadata.json())
          .with("apiVersion", kind.type().apiVersion())
          .with("kind", listKind.isEmpty() ? kind.type().kind() + "List" : listKind);
    }
  }
}
