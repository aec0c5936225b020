package kemudi.server.kinds.core;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import kemudi.model.api.events.Event;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.model.view.Codec;
import kemudi.server.rules.Column;
import kemudi.server.rules.Conversion;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// Events in `events.k8s.io`: the core group's objects under other field names, with stricter
/// rules.
final class ModernEventRules implements KindRules<Event>, Conversion {
  private static final Traits TRAITS = Traits.USUAL.shortNames("ev").with(Trait.CREATED_BY_UPDATE);

  /// From this group's field names to the core group's.
  private static final Map<String, String> CORE_NAMES =
      Map.of(
          "regarding", "involvedObject",
          "note", "message",
          "reportingController", "reportingComponent",
          "deprecatedSource", "source",
          "deprecatedFirstTimestamp", "firstTimestamp",
          "deprecatedLastTimestamp", "lastTimestamp",
          "deprecatedCount", "count");

  private final EventRules core = new EventRules();

  @Override
  public ResourceType<Event> type() {
    return Event.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public void validate(Event event, FieldErrors errors) {
    core.validate(asCore(event), errors);
  }

  @Override
  public void validateCreate(Event event, FieldErrors errors) {
    validateSeries(event, errors.at("series"));
    if (event.eventTime() == null) {
      errors.at("eventTime").required("");
    }
    errors
        .at("type")
        .require(
            Set.of("Normal", "Warning").contains(event.type()),
            "",
            "has invalid value: " + event.type());
    for (String field : List.of("firstTimestamp", "lastTimestamp", "count", "source")) {
      Json value = asCore(event).json().get(field);
      errors.at(field).require(value == null || Codec.isEmpty(value), "", "needs to be unset");
    }
  }

  @Override
  public void validateUpdate(Event event, Event old, FieldErrors errors) {
    if (!Objects.equals(event.series(), old.series())) {
      validateSeries(event, errors.at("series"));
    }
    JsonObject now = asCore(event).json();
    JsonObject before = asCore(old).json();
    for (var field : core.schema().fields()) {
      if (!Set.of("metadata", "series").contains(field.name())) {
        String blamed =
            field.name().equals("reportingComponent") ? "reportingController" : field.name();
        errors.at(blamed).requireUnchanged(now.get(field.name()), before.get(field.name()));
      }
    }
  }

  private static void validateSeries(Event event, FieldErrors errors) {
    if (event.series() != null) {
      errors.at("count").require(event.seriesOrEmpty().count() >= 2, "", "should be at least 2");
      if (event.seriesOrEmpty().lastObservedTime() == null) {
        errors.at("lastObservedTime").required("");
      }
    }
  }

  @Override
  public List<Column<Event>> columns() {
    return core.columns().stream().map(column -> column.of(this::asCore)).toList();
  }

  @Override
  public Map<String, Function<Event, String>> selectableFields() {
    Map<String, Function<Event, String>> fields = new HashMap<>();
    core.selectableFields()
        .forEach(
            (name, read) ->
                fields.put(
                    name.replace("involvedObject", "regarding")
                        .replace("reportingComponent", "reportingController"),
                    read.compose(this::asCore)));
    fields.remove("source");
    return fields;
  }

  @Override
  public Optional<Conversion> conversion() {
    return Optional.of(this);
  }

  @Override
  public String groupResource() {
    return core.type().groupResource();
  }

  @Override
  public JsonObject toStored(JsonObject served) {
    JsonObject stored = served.with("apiVersion", core.type().apiVersion());
    for (var names : CORE_NAMES.entrySet()) {
      stored = renamed(stored, names.getKey(), names.getValue());
    }
    return core.normalize(stored, _ -> {});
  }

  @Override
  public List<JsonObject> fromStored(List<JsonObject> stored) {
    return stored.stream().map(this::served).toList();
  }

  private JsonObject served(JsonObject stored) {
    JsonObject served = stored.with("apiVersion", type().apiVersion());
    for (var names : CORE_NAMES.entrySet()) {
      served = renamed(served, names.getValue(), names.getKey());
    }
    return normalize(served, _ -> {});
  }

  private static JsonObject renamed(JsonObject object, String from, String to) {
    return object.without(from).with(to, object.get(from));
  }

  private kemudi.model.api.core.Event asCore(Event event) {
    return core.type().view(toStored(event.json()));
  }
}
