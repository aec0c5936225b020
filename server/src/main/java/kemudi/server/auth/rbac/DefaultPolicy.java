package kemudi.server.auth.rbac;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.api.rbac.PolicyRule;
import kemudi.model.api.rbac.Role;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.api.rbac.RoleRef;
import kemudi.model.api.rbac.Subject;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;

/// The roles and bindings that every cluster has, read from `defaults.txt`, which explains its
/// form.
record DefaultPolicy(List<JsonObject> objects) {
  static final String AUTO_UPDATE = "rbac.authorization.kubernetes.io/autoupdate";
  private static final String GROUP = Role.TYPE.group();
  private static final String JOINS = GROUP + "/aggregate-to-";

  static DefaultPolicy read() {
    try (InputStream in = requireNonNull(DefaultPolicy.class.getResourceAsStream("defaults.txt"))) {
      List<JsonObject> objects = new ArrayList<>();
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        List<String> words = List.of(line.strip().split(" ", -1));
        if (line.startsWith(" ")) {
          JsonObject current = objects.removeLast();
          objects.add(extended(current, words, objects));
        } else if (!line.isEmpty() && !line.startsWith("#")) {
          objects.add(begun(words.get(0), key(words.get(1))));
        }
      }
      return new DefaultPolicy(objects);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ResourceType<?> type(String kind) {
    return Stream.<ResourceType<?>>of(
            Role.TYPE, ClusterRole.TYPE, RoleBinding.TYPE, ClusterRoleBinding.TYPE)
        .filter(type -> type.kind().equals(kind))
        .findFirst()
        .orElseThrow();
  }

  private static JsonObject begun(String kind, ObjectKey key) {
    return type(kind)
        .named(key)
        .editMetadata(
            metadata ->
                metadata
                    .putInLabels("kubernetes.io/bootstrapping", "rbac-defaults")
                    .putInAnnotations(AUTO_UPDATE, "true"))
        .json();
  }

  private static JsonObject extended(
      JsonObject object, List<String> words, List<JsonObject> earlier) {
    ClusterRole role = new ClusterRole(object);
    RoleBinding binding = new RoleBinding(object);
    return switch (words.getFirst()) {
      case "allow" -> role.addToRules(rule(words)).json();
      case "joins" ->
          role.editMetadata(metadata -> metadata.putInLabels(JOINS + words.get(1), "true")).json();
      case "gathers" -> gathering(role, earlier).json();
      case "grants" ->
          binding
              .withRoleRef(
                  RoleRef.EMPTY.withApiGroup(GROUP).withKind(words.get(1)).withName(words.get(2)))
              .json();
      case "to" -> binding.addToSubjects(subject(words.get(1), key(words.get(2)))).json();
      default -> throw new IllegalStateException("defaults.txt has the line " + words);
    };
  }

  /// With its rules already gathered, so that it works from the first request on.
  private static ClusterRole gathering(ClusterRole role, List<JsonObject> earlier) {
    LabelSelector joiners = LabelSelector.EMPTY.putInMatchLabels(JOINS + role.name(), "true");
    ClusterRole selecting =
        role.editAggregationRule(rule -> rule.addToClusterRoleSelectors(joiners));
    return selecting.withRules(
        RoleAggregation.gathered(selecting, earlier.stream().map(ClusterRole::new).toList()));
  }

  private static PolicyRule rule(List<String> words) {
    PolicyRule rule = PolicyRule.EMPTY.withVerbs(list(words.get(1)));
    if (words.size() == 3) {
      return rule.withNonResourceURLs(list(words.get(2)));
    }
    return rule.withApiGroups(
            list(words.get(2)).stream().map(group -> group.equals("core") ? "" : group).toList())
        .withResources(list(words.get(3)))
        .withResourceNames(words.size() > 4 ? list(words.get(4)) : List.of());
  }

  private static Subject subject(String kind, ObjectKey key) {
    return Subject.EMPTY
        .withKind(kind)
        .withApiGroup(key.namespace().isEmpty() ? GROUP : "")
        .withNamespace(key.namespace())
        .withName(key.name());
  }

  private static List<String> list(String word) {
    return List.of(word.split(",", -1));
  }

  private static ObjectKey key(String word) {
    int slash = word.indexOf('/');
    return new ObjectKey(word.substring(0, Math.max(slash, 0)), word.substring(slash + 1));
  }
}
