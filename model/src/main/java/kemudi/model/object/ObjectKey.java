package kemudi.model.object;

import org.jspecify.annotations.Nullable;

/// Names one object of a kind. The namespace is "" for a kind that has none.
public record ObjectKey(String namespace, String name) implements Comparable<ObjectKey> {
  public static ObjectKey cluster(String name) {
    return new ObjectKey("", name);
  }

  @Override
  public int compareTo(ObjectKey other) {
    int order = namespace.compareTo(other.namespace);
    return order != 0 ? order : name.compareTo(other.name);
  }

  // Every informer and queue hashes these, and the generated forms are slow until fully compiled.

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ObjectKey that
        && name.equals(that.name)
        && namespace.equals(that.namespace);
  }

  @Override
  public int hashCode() {
    return 31 * namespace.hashCode() + name.hashCode();
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }
}
