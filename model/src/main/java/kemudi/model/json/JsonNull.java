package kemudi.model.json;

/// JSON's `null`, which differs from a missing key: in a patch it deletes.
public enum JsonNull implements Json {
  NULL;

  @Override
  public String toString() {
    return "null";
  }
}
