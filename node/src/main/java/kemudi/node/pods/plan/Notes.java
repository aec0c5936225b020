package kemudi.node.pods.plan;

/// The annotations that we put on a container, to be read by later decisions.
public final class Notes {
  /// The image as the spec named it.
  public static final String IMAGE = "io.kemudi.image";

  /// How many restarts in a row, each after a short run, led to this one.
  public static final String STREAK = "io.kemudi.restarts-in-a-row";

  /// The resources that it was given, as JSON.
  public static final String RESOURCES = "io.kemudi.resources";

  private Notes() {}
}
