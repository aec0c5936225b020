package kemudi.server.controllers.ownership;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.object.Resource;
import kemudi.model.selector.Requirement;
import kemudi.model.selector.Selector;

/// One label within one namespace, as indexes key it.
record Label(String namespace, String key, String value) {
  /// Stands for every object of a namespace.
  static Label any(String namespace) {
    return new Label(namespace, "", "");
  }

  static List<Label> allOf(Resource<?> object) {
    String namespace = object.namespace();
    List<Label> labels = new ArrayList<>();
    object.labels().forEach((key, value) -> labels.add(new Label(namespace, key, value)));
    labels.add(any(namespace));
    return labels;
  }

  /// Sets of labels, each so that whatever the selector matches has one label of the set. The last
  /// set, [#any], is there for selectors that name no value.
  static List<List<Label>> requiredBy(String namespace, Selector selector) {
    List<List<Label>> sets = new ArrayList<>();
    for (Requirement requirement : selector.requirements()) {
      if (requirement.operator() == Requirement.Operator.IN) {
        sets.add(
            requirement.values().stream()
                .map(value -> new Label(namespace, requirement.key(), value))
                .toList());
      }
    }
    sets.add(List.of(any(namespace)));
    return sets;
  }
}
