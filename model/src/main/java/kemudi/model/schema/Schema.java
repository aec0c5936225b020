package kemudi.model.schema;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import kemudi.model.json.Json;
import org.jspecify.annotations.Nullable;

/// The type of a JSON value.
public sealed interface Schema {
  /// A single value.
  enum Scalar implements Schema {
    STRING,
    BOOLEAN,
    INT32,
    INT64,
    DOUBLE,
    BYTES,
    TIME,
    MICRO_TIME,
    QUANTITY,
    INT_OR_STRING
  }

  /// Any JSON at all.
  enum Any implements Schema {
    /// Owned and replaced as a whole.
    ATOMIC,
    /// Objects merge key by key; lists are replaced as a whole.
    DEDUCED
  }

  /// How server-side apply tells a list's items apart.
  enum ListType {
    ATOMIC,
    SET,
    MAP
  }

  /// A list.
  ///
  /// @param keys the fields that identify an item if `type` is `MAP`
  /// @param patchMerges whether a strategic merge patch merges this list instead of replacing it
  /// @param patchKey the field by which it does so, or "" for a list of scalars
  record ListOf(
      Schema items, ListType type, List<String> keys, boolean patchMerges, String patchKey)
      implements Schema {}

  /// An object with any keys, whose values are of one type.
  record MapOf(Schema values, boolean atomic) implements Schema {}

  /// A nested `JSONSchemaProps`, or the one other thing that its field allows.
  record SchemaOr(Struct schema, Alternative alternative) implements Schema {
    /// What may stand in place of a schema.
    public enum Alternative {
      ARRAY,
      BOOLEAN,
      STRINGS
    }
  }

  /// A declared field of a [Struct].
  ///
  /// @param defaultValue what the field is when it is unset, where the schema itself says
  /// @param numbers its protobuf number, after those of any messages that JSON shows inline
  record Field(
      String name,
      Schema schema,
      Presence presence,
      @Nullable Json defaultValue,
      List<Integer> numbers) {}

  /// An object with declared fields. They are supplied on first use, so types can be recursive and
  /// a start pays only for the kinds that it touches.
  final class Struct implements Schema {
    private final String name;
    private final boolean atomic;
    private final @Nullable Schema others;
    private final Supplier<List<Field>> source;
    private volatile @Nullable Map<String, Field> fields;

    /// Takes, as `others`, the type of undeclared keys, or null if there may be none.
    public Struct(
        String name, boolean atomic, @Nullable Schema others, Supplier<List<Field>> source) {
      this.name = name;
      this.atomic = atomic;
      this.others = others;
      this.source = source;
    }

    /// The OpenAPI name, such as `io.k8s.api.core.v1.Pod`.
    public String name() {
      return name;
    }

    /// The last word of the name, such as `Pod`.
    public String simpleName() {
      return name.substring(name.lastIndexOf('.') + 1);
    }

    /// Whether server-side apply owns and replaces it as a whole.
    public boolean atomic() {
      return atomic;
    }

    public @Nullable Schema others() {
      return others;
    }

    public Collection<Field> fields() {
      return byName().values();
    }

    public @Nullable Field field(String name) {
      return byName().get(name);
    }

    /// The type of the value under a key, declared or not; null if the key is not allowed.
    public @Nullable Schema schemaOf(String key) {
      Field field = field(key);
      return field == null ? others : field.schema();
    }

    private Map<String, Field> byName() {
      Map<String, Field> known = fields;
      if (known == null) {
        known = new LinkedHashMap<>();
        for (Field field : source.get()) {
          known.put(field.name(), field);
        }
        known = Collections.unmodifiableMap(known);
        fields = known; // threads that race here build equal maps
      }
      return known;
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
