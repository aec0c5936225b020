package kemudi.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import kemudi.model.api.meta.ListMeta;
import kemudi.model.client.ApiException;
import kemudi.model.client.WatchEvent;
import kemudi.model.http.Exchange;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.YamlWriter;
import kemudi.model.object.Resource;
import kemudi.server.api.Item;
import kemudi.server.api.Reply;
import kemudi.server.api.Request;
import kemudi.server.api.Watching;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;

/// Encodes replies and watch events in the form that one request asked for.
record Presenter(Presentation form, KindRules<?> kind, Request request, InstantSource clock) {
  void send(Reply reply, Exchange exchange) throws IOException {
    if (reply instanceof Reply.Many many
        && form.shape() == Presentation.Shape.WHOLE
        && !form.yaml()) {
      stream(many, exchange.stream(200, Replies.JSON));
      return;
    }
    Item shown =
        switch (reply) {
          case Reply.One one -> shown(one.item(), true);
          case Reply.Many many -> new Item.Built(shown(many));
        };
    int code = reply instanceof Reply.One one ? one.code() : 200;
    if (form.yaml()) {
      exchange.send(code, form.contentType(), YamlWriter.text(shown.tree()).getBytes(UTF_8));
    } else {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream(2048);
      shown.writeTo(bytes, true);
      bytes.write('\n');
      exchange.send(code, form.contentType(), bytes.toByteArray());
    }
  }

  /// Writes one line of a watch. Only a Table's first event repeats its column definitions.
  void write(Watching.Event event, boolean first, OutputStream out) throws IOException {
    Item shown = // first, so that a refusal does not follow half a line
        event.type() == WatchEvent.Type.BOOKMARK && form.shape() == Presentation.Shape.TABLE
            ? new Item.Built(table(List.of(), versionOf(event.item()), first))
            : shown(event.item(), first);
    out.write(("{\"type\":\"" + event.type() + "\",\"object\":").getBytes(UTF_8));
    shown.writeTo(out, true);
    out.write("}\n".getBytes(UTF_8));
  }

  /// Copies each item's stored bytes, so that a list is never built in memory.
  private void stream(Reply.Many list, OutputStream out) throws IOException {
    byte[] envelope = JsonWriter.bytes(list.envelope());
    out.write(envelope, 0, envelope.length - 1);
    out.write(",\"items\":[".getBytes(UTF_8));
    boolean withType = kind.traits().has(Trait.CUSTOM);
    for (int i = 0; i < list.items().size(); i++) {
      if (i > 0) {
        out.write(',');
      }
      list.items().get(i).writeTo(out, withType);
    }
    out.write("]}\n".getBytes(UTF_8));
  }

  private Item shown(Item item, boolean withColumns) {
    if (form.shape() == Presentation.Shape.WHOLE
        || !item.tree().string("kind").equals(kind.type().kind())) {
      return item; // a Status is never reshaped
    }
    return new Item.Built(
        form.shape() == Presentation.Shape.TABLE
            ? table(List.of(item), versionOf(item), withColumns)
            : metadata(item));
  }

  private JsonObject shown(Reply.Many list) {
    return switch (form.shape()) {
      case WHOLE -> list.envelope().with("items", JsonArray.from(list.items(), Item::tree));
      case METADATA ->
          list.envelope()
              .with("apiVersion", form.metaVersion())
              .with("kind", "PartialObjectMetadataList")
              .with("items", JsonArray.from(list.items(), this::metadata));
      case TABLE -> table(list.items(), list.metadata(), true);
    };
  }

  private JsonObject metadata(Item item) {
    return item.metadataOnly().with("apiVersion", form.metaVersion());
  }

  private JsonObject table(List<Item> items, ListMeta metadata, boolean withColumns) {
    Function<Item, Json> object =
        switch (request.parameter("includeObject")) {
          case "", "Metadata" -> this::metadata;
          case "Object" -> Item::tree;
          case "None" -> _ -> JsonNull.NULL;
          default ->
              throw ApiException.badRequest(
                  "Unable to convert to Table as requested: includeObject must be None, Metadata or Object");
        };
    return JsonObject.of("metadata", metadata.json())
        .with("apiVersion", form.metaVersion())
        .with("kind", "Table")
        .with(
            "columnDefinitions",
            withColumns ? JsonArray.from(kind.columns(), Presenter::definition) : JsonNull.NULL)
        .with("rows", rows(kind, items, object));
  }

  private <T extends Resource<T>> JsonArray rows(
      KindRules<T> rules, List<Item> items, Function<Item, Json> object) {
    Instant now = clock.instant();
    List<Column<T>> columns = rules.columns();
    return JsonArray.from(
        items,
        item -> {
          T view = rules.type().view(item.tree());
          return JsonObject.of(
                  "cells", JsonArray.from(columns, column -> column.cell().apply(view, now)))
              .with("object", object.apply(item));
        });
  }

  private static Json definition(Column<?> column) {
    return JsonObject.of("name", column.name())
        .with("type", column.type())
        .with("format", column.format())
        .with("description", column.description())
        .with("priority", column.priority());
  }

  private static ListMeta versionOf(Item item) {
    return ListMeta.EMPTY.withResourceVersion(
        item.tree().object("metadata").string("resourceVersion"));
  }
}
