package kemudi.server.kinds.pod.spec;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.EphemeralContainer;
import kemudi.model.api.core.PodSpec;
import kemudi.server.validation.FieldErrors;

/// Treats a pod's three lists of containers alike. An ephemeral container has all the fields of an
/// ordinary one, so it is read through the same view.
public final class Containers {
  private Containers() {}

  public static Container common(EphemeralContainer container) {
    return new Container(container.json());
  }

  /// Init containers, then ordinary ones, then ephemeral ones.
  public static List<Container> all(PodSpec spec) {
    return Stream.concat(
            lasting(spec).stream(), spec.ephemeralContainers().stream().map(Containers::common))
        .toList();
  }

  /// The init and ordinary containers, which are those that may ask for resources.
  public static List<Container> lasting(PodSpec spec) {
    return Stream.concat(spec.initContainers().stream(), spec.containers().stream()).toList();
  }

  /// Whether an init container keeps running beside the ordinary ones.
  public static boolean isSidecar(Container initContainer) {
    return "Always".equals(initContainer.restartPolicy());
  }

  public static PodSpec editAll(PodSpec spec, UnaryOperator<Container> change) {
    return spec.editEachOfInitContainers(change)
        .editEachOfContainers(change)
        .editEachOfEphemeralContainers(
            each -> new EphemeralContainer(change.apply(common(each)).json()));
  }

  /// Visits each container with its own place under that of the spec.
  public static void each(
      PodSpec spec, FieldErrors errors, BiConsumer<Container, FieldErrors> visit) {
    errors.at("initContainers").each(spec.initContainers(), visit);
    errors.at("containers").each(spec.containers(), visit);
    errors
        .at("ephemeralContainers")
        .each(spec.ephemeralContainers(), (each, at) -> visit.accept(common(each), at));
  }
}
