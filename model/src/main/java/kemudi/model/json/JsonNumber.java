package kemudi.model.json;

/// A JSON number: a `Long` if it is whole and fits, else a finite `Double`. So `1.0` equals `1`.
public record JsonNumber(Number value) implements Json {
  public JsonNumber {
    if (!(value instanceof Long)) {
      double real = value.doubleValue();
      if (!Double.isFinite(real)) {
        throw new IllegalArgumentException("JSON has no number " + value);
      }
      if (real == Math.rint(real) && Math.abs(real) < 0x1p63) {
        value = (long) real;
      } else {
        value = real;
      }
    }
  }

  public boolean isWhole() {
    return value instanceof Long;
  }

  public long longValue() {
    return value.longValue();
  }

  public double doubleValue() {
    return value.doubleValue();
  }

  @Override
  public String toString() {
    return value.toString();
  }
}
