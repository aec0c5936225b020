package kemudi.codegen;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/// Gives the apiextensions types the descriptions that `kubectl explain` shows. They are published
/// only as comments in the sources of the protobuf classes.
final class Descriptions {
  private static final String SOURCE = "io/kubernetes/client/proto/V1Apiextensions.java";
  private static final String PACKAGE = "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.";

  /// A comment's text, and then either the type or the field of the last type that it is about.
  private static final Pattern COMMENT =
      Pattern.compile(
          "<pre>([^<]*)</pre>[\\s*]*(?:Protobuf type \\{@code [\\w.]+\\.(\\w+)}|<code>[^=]* (\\w+) = )");

  private static final Pattern ENTITY = Pattern.compile("&#(\\d+);");

  private Descriptions() {}

  static void addTo(Map<String, ObjectNode> definitions) {
    ObjectNode type = null;
    for (Matcher comment = COMMENT.matcher(Resources.text(SOURCE)); comment.find(); ) {
      if (comment.group(2) != null) {
        type = definitions.get(PACKAGE + comment.group(2));
        if (type != null) {
          type.put("description", plain(comment.group(1)));
        }
      } else if (type != null) {
        for (var field : type.path("properties").properties()) {
          // Protobuf spells x-kubernetes-list-type as xKubernetesListType. The first comment wins,
          // because the next type's interface comes before the line that names that type.
          if (field.getKey().replaceAll("\\W", "").equalsIgnoreCase(comment.group(3))
              && !field.getValue().has("description")) {
            field.getValue().asObject().put("description", plain(comment.group(1)));
          }
        }
      }
    }
  }

  /// The comment without its stars, its markers such as `+optional`, and its HTML escapes.
  private static String plain(String comment) {
    String text =
        comment
            .lines()
            .map(line -> line.replaceFirst("^\\s*\\*?", "").strip())
            .filter(line -> !line.isEmpty() && !line.startsWith("+"))
            .collect(joining(" "));
    return ENTITY
        .matcher(text)
        .replaceAll(
            entity ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(entity.group(1)))))
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&");
  }
}
