package kemudi.server.controllers.ownership;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.object.Resource;
import kemudi.model.selector.Selector;

/// Finds what a selector selects by looking only at the objects that have its rarest label.
public final class LabelIndex<T extends Resource<T>> {
  private final Index<Label, T> index;

  public LabelIndex(Informer<T> objects) {
    index = objects.index("labels", Label::allOf);
  }

  public List<T> selectedBy(String namespace, Selector selector) {
    List<Label> rarest =
        Collections.min(
            Label.requiredBy(namespace, selector),
            Comparator.comparingInt(labels -> labels.stream().mapToInt(index::count).sum()));
    return rarest.stream()
        .flatMap(label -> index.get(label).stream())
        .filter(object -> selector.matches(object.labels()))
        .toList();
  }
}
