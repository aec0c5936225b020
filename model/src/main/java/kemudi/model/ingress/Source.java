package kemudi.model.ingress;

import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;

/// An Ingress or a Route, by name.
public record Source(String kind, ObjectKey key) {
  public static Source of(Resource<?> object) {
    return new Source(object.resourceType().kind(), object.key());
  }

  public boolean isRoute() {
    return kind.equals("Route");
  }

  @Override
  public String toString() {
    return kind + " " + key;
  }
}
