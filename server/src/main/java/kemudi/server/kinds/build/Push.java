package kemudi.server.kinds.build;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.EnvVar;
import kemudi.model.json.JsonObject;

/// What a webhook's body says was pushed.
///
/// @param commits the new commit of each branch or tag, by its short name; "" if the body names
///   none
/// @param unconditional whether it asks for a build whatever the branch
record Push(Map<String, String> commits, boolean unconditional, List<EnvVar> env) {
  static Push read(String kind, JsonObject body) {
    Map<String, String> commits = new HashMap<>();
    switch (kind) {
      case "generic" -> {
        JsonObject git = body.object("git");
        Stream.concat(Stream.of(git), git.array("refs").objects().stream())
            .forEach(each -> commits.put(shortName(each.string("ref")), each.string("commit")));
      }
      case "bitbucket" -> {
        for (JsonObject change : body.object("push").array("changes").objects()) {
          commits.put(
              change.object("new").string("name"),
              change.object("new").object("target").string("hash"));
        }
        for (JsonObject change : body.array("changes").objects()) {
          commits.put(shortName(change.string("refId")), change.string("toHash"));
        }
      }
      default -> commits.put(shortName(body.string("ref")), body.string("after"));
    }
    boolean generic = kind.equals("generic");
    commits.remove("");
    commits.values().removeIf(commit -> commit.matches("0+")); // the branch was deleted
    // Only plain values: a caller must not get to name the namespace's Secrets.
    List<EnvVar> env =
        body.array("env").objects().stream()
            .map(each -> EnvVar.EMPTY.withName(each.string("name")).withValue(each.string("value")))
            .toList();
    String usual =
        body.object("repository").string("default_branch")
            + body.object("project").string("default_branch");
    (usual.isEmpty() ? Stream.of("main", "master") : Stream.of(usual))
        .filter(commits::containsKey)
        .findFirst()
        .ifPresent(branch -> commits.put("", commits.get(branch)));
    return new Push(commits, generic && commits.isEmpty(), generic ? env : List.of());
  }

  /// The commit to build for a ref, where "" is the default branch; empty if it is not concerned.
  Optional<String> commitFor(String ref) {
    return unconditional ? Optional.of("") : Optional.ofNullable(commits.get(shortName(ref)));
  }

  private static String shortName(String ref) {
    return ref.replaceFirst("^refs/(heads|tags)/", "");
  }
}
