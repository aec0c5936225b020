package kemudi.server.controllers.ownership;

import kemudi.model.object.Resource;

/// Adds and removes one finalizer, and leaves the others in their order.
public final class Finalizers {
  private Finalizers() {}

  public static boolean has(Resource<?> object, String finalizer) {
    return object.metadata().finalizers().contains(finalizer);
  }

  public static <T extends Resource<T>> T with(T object, String finalizer) {
    return has(object, finalizer)
        ? object
        : object.editMetadata(metadata -> metadata.addToFinalizers(finalizer));
  }

  public static <T extends Resource<T>> T without(T object, String finalizer) {
    return has(object, finalizer)
        ? object.editMetadata(
            metadata ->
                metadata.withFinalizers(
                    metadata.finalizers().stream()
                        .filter(each -> !each.equals(finalizer))
                        .toList()))
        : object;
  }
}
