package kemudi.server.kinds.core;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import kemudi.model.api.core.Event;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Ages;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Events in the core group, which is also how those of `events.k8s.io` are stored.
final class EventRules implements KindRules<Event> {
  private static final Traits TRAITS =
      Traits.USUAL.named(NameRule.PATH_SEGMENT).shortNames("ev").with(Trait.CREATED_BY_UPDATE);
  private static final int LONGEST_WORD = 128;
  private static final int LONGEST_MESSAGE = 1024;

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
    String about = event.involvedObject().namespace();
    boolean modern = event.eventTime() != null;
    Set<String> homesOfClusterEvents =
        modern ? Set.of("default", "kube-system") : Set.of("default");
    boolean atHome =
        about.isEmpty()
            ? homesOfClusterEvents.contains(event.namespace())
            : modern || about.equals(event.namespace());
    errors
        .at("involvedObject", "namespace")
        .require(atHome, about, "does not match event.namespace");
    if (modern) {
      errors.at("reportingComponent").requireSet(event.reportingComponent());
      errors
          .at("reportingComponent")
          .requireName(event.reportingComponent(), NameRule.QUALIFIED_NAME);
      for (String field : List.of("reportingInstance", "action", "reason")) {
        errors.at(field).requireSet(event.json().string(field));
        requireShort(event.json().string(field), LONGEST_WORD, errors.at(field));
      }
      requireShort(event.message(), LONGEST_MESSAGE, errors.at("message"));
    }
  }

  private static void requireShort(String text, int longest, FieldErrors errors) {
    errors.require(text.length() <= longest, "", "can have at most " + longest + " characters");
  }

  @Override
  public List<Column<Event>> columns() {
    return List.of(
        Column.timed("Last Seen", (event, now) -> Ages.since(lastSeen(event), now)),
        Column.text("Type", Event::type),
        Column.text("Reason", Event::reason),
        Column.text("Object", EventRules::object),
        Column.<Event>text("Subobject", event -> event.involvedObject().fieldPath()).wide(),
        Column.text("Source", EventRules::source).wide(),
        Column.text("Message", event -> event.message().strip()),
        Column.<Event>timed("First Seen", (event, now) -> Ages.since(firstSeen(event), now)).wide(),
        Column.<Event>number(
                "Count",
                event ->
                    event.series() == null
                        ? Math.max(event.count(), 1)
                        : event.seriesOrEmpty().count())
            .declaredAs("string")
            .wide(),
        Column.<Event>objectName().wide());
  }

  private static @Nullable Instant firstSeen(Event event) {
    return event.firstTimestamp() == null ? event.eventTime() : event.firstTimestamp();
  }

  private static @Nullable Instant lastSeen(Event event) {
    if (event.series() != null) {
      return event.seriesOrEmpty().lastObservedTime();
    }
    return event.lastTimestamp() == null ? firstSeen(event) : event.lastTimestamp();
  }

  private static String object(Event event) {
    String name = event.involvedObject().name();
    return event.involvedObject().kind().toLowerCase(Locale.ROOT)
        + (name.isEmpty() ? "" : "/" + name);
  }

  private static String component(Event event) {
    return event.source().component().isEmpty()
        ? event.reportingComponent()
        : event.source().component();
  }

  private static String source(Event event) {
    String host =
        event.source().host().isEmpty() ? event.reportingInstance() : event.source().host();
    return component(event) + (host.isEmpty() ? "" : ", " + host);
  }

  @Override
  public Map<String, Function<Event, String>> selectableFields() {
    Map<String, Function<Event, String>> fields =
        new HashMap<>(
            Map.of(
                "reason",
                Event::reason,
                "type",
                Event::type,
                "reportingComponent",
                Event::reportingComponent,
                "source",
                EventRules::component));
    for (String field :
        List.of("kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath")) {
      fields.put("involvedObject." + field, event -> event.involvedObject().json().string(field));
    }
    return fields;
  }
}
