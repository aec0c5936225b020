package kemudi.model.object;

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

  @Override
  public String toString() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }
}
