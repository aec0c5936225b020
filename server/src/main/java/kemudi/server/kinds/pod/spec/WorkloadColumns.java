package kemudi.server.kinds.pod.spec;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.object.Resource;
import kemudi.model.selector.Selector;
import kemudi.server.rules.Column;

/// The columns of a kind that makes pods from a template.
public final class WorkloadColumns {
  private WorkloadColumns() {}

  /// The name, the kind's own columns, the age, and with `-o wide` the template's containers.
  public static <T extends Resource<T>> List<Column<T>> of(
      List<Column<T>> own, Function<T, PodTemplateSpec> template) {
    List<Column<T>> all = new ArrayList<>();
    all.add(Column.objectName());
    all.addAll(own);
    all.add(Column.age());
    all.add(
        Column.<T>text("Containers", object -> joined(template.apply(object), Container::name))
            .wide());
    all.add(
        Column.<T>text("Images", object -> joined(template.apply(object), Container::image))
            .wide());
    return List.copyOf(all);
  }

  /// The same, and then the selector.
  public static <T extends Resource<T>> List<Column<T>> of(
      List<Column<T>> own, Function<T, PodTemplateSpec> template, Function<T, Selector> selector) {
    Column<T> last =
        Column.<T>text("Selector", object -> Column.orNone(selector.apply(object).toString()))
            .wide();
    return Stream.concat(of(own, template).stream(), Stream.of(last)).toList();
  }

  /// One fact about each container, as one cell.
  public static String joined(PodTemplateSpec template, Function<Container, String> fact) {
    return template.spec().containers().stream().map(fact).collect(joining(","));
  }
}
