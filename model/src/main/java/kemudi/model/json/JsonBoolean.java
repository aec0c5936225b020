package kemudi.model.json;

/// JSON's `true` and `false`.
public enum JsonBoolean implements Json {
  FALSE,
  TRUE;

  public boolean value() {
    return this == TRUE;
  }

  @Override
  public String toString() {
    return String.valueOf(value());
  }
}
