package kemudi.server.api;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.FieldSelector;
import kemudi.model.selector.Selector;
import kemudi.server.rules.KindRules;
import kemudi.server.store.Topic;

/// The selectors of a list or watch, checked against what the kind allows.
final class Filter<T extends Resource<T>> {
  private final ResourceType<T> type;
  private final Selector labels;
  private final FieldSelector fields;
  private final Optional<Predicate<T>> visible;
  private final Map<String, Function<T, String>> readers;
  private final Topic topic;

  Filter(KindRules<T> kind, Request request) {
    type = kind.type();
    visible =
        kind instanceof KindRules.Restricted<T> restricted
            ? Optional.of(object -> restricted.isVisible(object, request.user()))
            : Optional.empty();
    readers = new HashMap<>(kind.selectableFields());
    readers.put("metadata.name", Resource::name);
    readers.put("metadata.namespace", Resource::namespace);
    try {
      labels = Selector.parse(request.parameter("labelSelector"));
      List<FieldSelector.Term> terms =
          new ArrayList<>(FieldSelector.parse(request.parameter("fieldSelector")).terms());
      if (!request.key().name().isEmpty()) {
        terms.add(new FieldSelector.Term("metadata.name", true, request.key().name()));
      }
      fields = new FieldSelector(terms);
    } catch (IllegalArgumentException e) {
      throw ApiException.badRequest(String.valueOf(e.getMessage()));
    }
    for (FieldSelector.Term term : fields.terms()) {
      if (!readers.containsKey(term.field())) {
        throw ApiException.badRequest("field label not supported: " + term.field());
      }
    }
    topic =
        new Topic(
            request.key().namespace(),
            fields.required("metadata.name").orElse(""),
            type.equals(Pod.TYPE) ? fields.required("spec.nodeName").orElse("") : "");
  }

  boolean selectsEverything() {
    return labels.selectsEverything() && fields.terms().isEmpty() && visible.isEmpty();
  }

  /// The one object that is asked for, if the user may see only some of its kind.
  Optional<String> restrictedName() {
    return visible.flatMap(_ -> fields.required("metadata.name"));
  }

  /// Holds all that matches, and is quick to tell without reading an object.
  Topic topic() {
    return topic;
  }

  boolean matches(Item item) {
    return (labels.selectsEverything() || labels.matches(item.labels()))
        && (visible.isEmpty() || visible.get().test(type.view(item.tree())))
        && (fields.terms().isEmpty()
            || fields.matches(
                field -> requireNonNull(readers.get(field)).apply(type.view(item.tree()))));
  }
}
