package kemudi.node.registry.access;

import java.util.Optional;
import kemudi.model.json.JsonObject;

/// Whether the pods of one namespace may use one repository.
///
/// @param refusal why not
/// @param owner the uid of the namespace that the repository belongs to, or "" for a shared one
/// @param exists whether anything has been pushed to it
public record Verdict(Optional<String> refusal, String owner, boolean exists) {
  public static Verdict of(JsonObject json) {
    return new Verdict(
        Optional.of(json.string("refusal")).filter(why -> !why.isEmpty()),
        json.string("owner"),
        json.isTrue("exists"));
  }

  public JsonObject json() {
    return JsonObject.of("refusal", refusal.orElse("")).with("owner", owner).with("exists", exists);
  }
}
