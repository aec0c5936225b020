package kemudi.codegen;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Finds where a JSON field sits in the protobuf form of its type.
final class FieldNumbers {
  private FieldNumbers() {}

  /// The field's number, after the numbers of the nested messages that JSON shows inline. Empty for
  /// a field that protobuf does not carry, such as `kind`.
  static List<Integer> of(Definition owner, String field) {
    JsonNode properties = owner.schema().get("properties");
    if (properties.get(field).has("x-number")) {
      return List.of(properties.get(field).get("x-number").asInt());
    }
    Set<String> declared = new HashSet<>();
    properties.propertyNames().forEach(name -> declared.add(name.toLowerCase(Locale.ROOT)));
    return message(owner).map(message -> find(message, field, declared)).orElse(List.of());
  }

  private static List<Integer> find(Descriptor message, String field, Set<String> declared) {
    for (FieldDescriptor candidate : message.getFields()) {
      if (candidate.getName().equalsIgnoreCase(field)) {
        return List.of(candidate.getNumber());
      }
    }
    for (FieldDescriptor inline : message.getFields()) {
      if (inline.getType() == FieldDescriptor.Type.MESSAGE
          && inline.getMessageType().getName().endsWith(ViewWriter.capitalized(inline.getName()))
          && !declared.contains(inline.getName().toLowerCase(Locale.ROOT))) {
        List<Integer> rest = find(inline.getMessageType(), field, declared);
        if (!rest.isEmpty()) {
          return Stream.concat(Stream.of(inline.getNumber()), rest.stream()).toList();
        }
      }
    }
    return List.of();
  }

  private static Optional<Descriptor> message(Definition definition) {
    List<String> parts = List.of(definition.shortName().split("\\."));
    String holder =
        switch (parts.get(0)) {
          case "core" -> "V1";
          case "meta" -> "Meta";
          default -> ViewWriter.capitalized(parts.get(1)) + ViewWriter.capitalized(parts.get(0));
        };
    try {
      Class<?> type = Class.forName("io.kubernetes.client.proto." + holder);
      FileDescriptor file = (FileDescriptor) type.getMethod("getDescriptor").invoke(null);
      return Optional.ofNullable(
          requireNonNull(file).findMessageTypeByName(definition.simpleName()));
    } catch (ClassNotFoundException e) {
      return Optional.empty(); // such a group's numbers are in unpublished-definitions.json
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot read the descriptors of " + holder, e);
    }
  }
}
