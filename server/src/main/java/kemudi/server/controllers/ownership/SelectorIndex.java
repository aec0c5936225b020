package kemudi.server.controllers.ownership;

import java.util.List;
import java.util.function.Function;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.object.Resource;
import kemudi.model.selector.Selector;

/// Finds the objects whose selector matches another object, such as the Services of a pod.
public final class SelectorIndex<T extends Resource<T>> {
  private final Index<Label, T> index;
  private final Function<T, Selector> selectorOf;

  public SelectorIndex(Informer<T> objects, Function<T, Selector> selectorOf) {
    this.selectorOf = selectorOf;
    index =
        objects.index(
            "selector",
            object -> {
              Selector selector = selectorOf.apply(object);
              return selector.equals(Selector.NOTHING)
                  ? List.<Label>of()
                  : Label.requiredBy(object.namespace(), selector).getFirst();
            });
  }

  public List<T> selecting(Resource<?> other) {
    return Label.allOf(other).stream()
        .flatMap(label -> index.get(label).stream())
        .filter(object -> selectorOf.apply(object).matches(other.labels()))
        .toList();
  }
}
