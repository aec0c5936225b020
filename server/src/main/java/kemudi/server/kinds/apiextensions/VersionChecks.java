package kemudi.server.kinds.apiextensions;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import kemudi.model.api.apiextensions.CustomResourceColumnDefinition;
import kemudi.model.api.apiextensions.CustomResourceDefinitionVersion;
import kemudi.model.api.apiextensions.CustomResourceSubresourceScale;
import kemudi.server.structural.JsonPath;
import kemudi.server.structural.SchemaNode;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks what each version declares: its schema, subresources, columns and selectable fields.
final class VersionChecks {
  private static final int MOST_SELECTABLE = 8;
  private static final List<String> COLUMN_TYPES =
      List.of("boolean", "date", "integer", "number", "string");
  private static final List<String> COLUMN_FORMATS =
      List.of("byte", "date", "date-time", "double", "float", "int32", "int64", "password");

  private VersionChecks() {}

  static void check(List<CustomResourceDefinitionVersion> versions, FieldErrors spec) {
    part(
        versions,
        "schema",
        "validation",
        spec,
        (version, at) ->
            SchemaChecks.check(
                DefinitionRules.schemaOf(version),
                version.subresourcesOrEmpty().status() != null,
                at.at("openAPIV3Schema")));
    part(
        versions,
        "subresources",
        "subresources",
        spec,
        (version, at) -> scale(version.subresourcesOrEmpty().scale(), at.at("scale")));
    part(
        versions,
        "additionalPrinterColumns",
        "additionalPrinterColumns",
        spec,
        (version, at) -> at.each(version.additionalPrinterColumns(), VersionChecks::column));
    part(versions, "selectableFields", "selectableFields", spec, VersionChecks::selectable);
  }

  /// Upstream blames a part that all versions have in common once, as a field of the `spec` itself.
  private static void part(
      List<CustomResourceDefinitionVersion> versions,
      String key,
      String sharedName,
      FieldErrors spec,
      BiConsumer<CustomResourceDefinitionVersion, FieldErrors> check) {
    boolean isShared =
        versions.stream()
            .allMatch(
                version ->
                    Objects.equals(version.json().get(key), versions.getFirst().json().get(key)));
    for (int i = 0; i < (isShared ? Math.min(1, versions.size()) : versions.size()); i++) {
      if (versions.get(i).json().has(key)) {
        check.accept(
            versions.get(i), isShared ? spec.at(sharedName) : spec.at("versions").index(i).at(key));
      }
    }
  }

  private static void scale(@Nullable CustomResourceSubresourceScale scale, FieldErrors errors) {
    if (scale == null) {
      return;
    }
    pathUnder(scale.specReplicasPath(), errors.at("specReplicasPath"), ".spec");
    pathUnder(scale.statusReplicasPath(), errors.at("statusReplicasPath"), ".status");
    if (!scale.labelSelectorPathOr("").isEmpty()) {
      pathUnder(scale.labelSelectorPathOr(""), errors.at("labelSelectorPath"), ".spec", ".status");
    }
  }

  private static void pathUnder(String path, FieldErrors errors, String... roots) {
    if (isPath(path, errors)) {
      errors.require(
          Stream.of(roots).anyMatch(root -> path.startsWith(root + ".")),
          path,
          "should be a json path under " + String.join(" or ", roots));
    }
  }

  private static boolean isPath(String path, FieldErrors errors) {
    return errors.requireSet(path)
        && errors.require(path.startsWith("."), path, "must be a simple json path starting with .");
  }

  private static void column(CustomResourceColumnDefinition column, FieldErrors errors) {
    errors.at("name").requireSet(column.name());
    String types = "must be one of " + String.join(",", COLUMN_TYPES);
    if (column.type().isEmpty()) {
      errors.at("type").required(types);
    } else {
      errors.at("type").require(COLUMN_TYPES.contains(column.type()), column.type(), types);
    }
    errors
        .at("format")
        .require(
            column.format().isEmpty() || COLUMN_FORMATS.contains(column.format()),
            column.format(),
            "must be one of " + String.join(",", COLUMN_FORMATS));
    isPath(column.jsonPath(), errors.at("JSONPath"));
  }

  private static void selectable(CustomResourceDefinitionVersion version, FieldErrors errors) {
    SchemaNode root = SchemaNode.root(DefinitionRules.schemaOf(version));
    Set<String> seen = new HashSet<>();
    errors.each(
        version.selectableFields(),
        (field, at) -> {
          String path = field.jsonPath();
          if (at.at("jsonPath").requireSet(path)
              && isSelectable(path, root, at.at("jsonPath"))
              && !seen.add(path)) {
            at.at("jsonPath").duplicate(path);
          }
        });
    if (seen.size() > MOST_SELECTABLE) {
      errors.tooMany(seen.size(), MOST_SELECTABLE);
    }
  }

  private static boolean isSelectable(String path, SchemaNode root, FieldErrors errors) {
    List<String> keys = JsonPath.parse(path).flatMap(JsonPath::keys).orElse(List.of());
    SchemaNode node = root;
    for (String key : keys) {
      node = node == null ? null : node.member(key);
    }
    if (node == null || keys.isEmpty() || path.contains("[")) {
      return errors.require(false, path, "is an invalid path: does not refer to a valid field");
    }
    return errors.require(
            !keys.getFirst().equals("metadata"), path, "must not point to fields in metadata")
        && errors.require(
            Set.of("string", "boolean", "integer").contains(node.type()),
            path,
            "must point to a field of type string, boolean or integer. Enum string fields and strings with formats are allowed.");
  }
}
