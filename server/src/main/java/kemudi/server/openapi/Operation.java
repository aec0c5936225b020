package kemudi.server.openapi;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.client.Verb;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import org.jspecify.annotations.Nullable;

/// One method at one path.
///
/// @param subject the end of its id, such as `NamespacedDeploymentScale`
/// @param body the kind that it reads and writes
/// @param reply what it answers with; null for a connection, which answers with anything
record Operation(String path, Verb verb, String subject, Typed body, @Nullable Typed reply) {
  /// Everything that can be done to a kind.
  static List<Operation> of(KindRules<?> rules) {
    ResourceType<?> type = rules.type();
    Typed kind = Typed.of(type);
    String root = "/" + Documents.pathOf(type) + "/";
    String collection =
        root + (type.namespaced() ? "namespaces/{namespace}/" : "") + type.resource();
    String object = collection + "/{name}";
    String subject = (type.namespaced() ? "Namespaced" : "") + type.kind();
    List<Operation> all = new ArrayList<>();
    for (Verb verb : rules.traits().verbs()) {
      switch (verb) {
        case GET, UPDATE, PATCH -> all.add(new Operation(object, verb, subject, kind, kind));
        case CREATE -> all.add(new Operation(collection, verb, subject, kind, kind));
        case DELETE ->
            all.add(
                new Operation(
                    object,
                    verb,
                    subject,
                    kind,
                    rules.traits().has(Trait.RETURNS_DELETED) ? kind : Typed.meta("Status")));
        case DELETECOLLECTION ->
            all.add(
                new Operation(
                    collection, verb, "Collection" + subject, kind, Typed.meta("Status")));
        case LIST -> {
          all.add(new Operation(collection, verb, subject, kind, Typed.listOf(rules)));
          if (type.namespaced()) {
            all.add(
                new Operation(
                    root + type.resource(),
                    verb,
                    type.kind() + "ForAllNamespaces",
                    kind,
                    Typed.listOf(rules)));
          }
        }
        case WATCH -> {} // a parameter of the list
      }
    }
    for (Subresource<?> door : rules.subresources()) {
      Typed body = bodyOf(door, kind);
      Typed reply = door instanceof Subresource.Connection ? null : body;
      for (Verb verb : verbsOf(door)) {
        all.add(
            new Operation(
                object + "/" + door.name(), verb, subject + capitalized(door.name()), body, reply));
      }
    }
    all.sort(Comparator.comparing(Operation::path).thenComparing(Operation::verb));
    return all;
  }

  private static Typed bodyOf(Subresource<?> door, Typed owner) {
    return switch (door) {
      case Subresource.Part<?> _ -> owner;
      case Subresource.Scaling<?> _ -> Typed.of(Scale.TYPE);
      case Subresource.Action<?, ?> action -> Typed.of(action.bodyType());
      case Subresource.Connection<?> connection -> owner.sibling(connection.kind());
    };
  }

  private static Set<Verb> verbsOf(Subresource<?> door) {
    return switch (door) {
      case Subresource.Part<?> part -> part.verbs();
      case Subresource.Scaling<?> _ -> Set.of(Verb.GET, Verb.UPDATE, Verb.PATCH);
      case Subresource.Action<?, ?> _ -> Set.of(Verb.CREATE);
      case Subresource.Connection<?> connection -> connection.verbs();
    };
  }

  String method() {
    return switch (verb) {
      case GET, LIST, WATCH -> "get";
      case CREATE -> "post";
      case UPDATE -> "put";
      case PATCH -> "patch";
      case DELETE, DELETECOLLECTION -> "delete";
    };
  }

  /// Its `x-kubernetes-action`.
  String action() {
    if (reply == null) {
      return "connect";
    }
    return verb == Verb.CREATE || verb == Verb.UPDATE ? method() : verb.word();
  }

  /// The name that generated clients give its method, such as `readAppsV1NamespacedDeployment`.
  String id(ResourceType<?> owner) {
    String word =
        switch (verb) {
          case GET -> "read";
          case UPDATE -> "replace";
          case DELETECOLLECTION -> "delete";
          default -> verb.word();
        };
    String group = groupWords(owner).map(Operation::capitalized).collect(joining());
    return (reply == null ? "connect" : word)
        + group
        + capitalized(owner.version())
        + (reply == null ? capitalized(method()) : "")
        + subject;
  }

  /// The class that generated clients put it in, such as `rbacAuthorization_v1`.
  static String tag(ResourceType<?> owner) {
    String group = groupWords(owner).map(Operation::capitalized).collect(joining());
    return Character.toLowerCase(group.charAt(0)) + group.substring(1) + "_" + owner.version();
  }

  private static Stream<String> groupWords(ResourceType<?> type) {
    String group = type.group().isEmpty() ? "core" : type.group().replaceFirst("\\.k8s\\.io$", "");
    return Arrays.stream(group.split("[.-]+", -1));
  }

  private static String capitalized(String word) {
    return word.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1);
  }
}
