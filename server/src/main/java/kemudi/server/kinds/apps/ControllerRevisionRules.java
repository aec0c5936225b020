package kemudi.server.kinds.apps;

import java.util.List;
import java.util.Locale;
import kemudi.model.api.apps.ControllerRevision;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.validation.FieldErrors;

/// The ControllerRevision kind: one past template of a StatefulSet or DaemonSet.
final class ControllerRevisionRules implements KindRules<ControllerRevision> {
  @Override
  public ResourceType<ControllerRevision> type() {
    return ControllerRevision.TYPE;
  }

  @Override
  public void validate(ControllerRevision revision, FieldErrors errors) {
    errors.at("revision").requireNonNegative(revision.revision());
    if (revision.data() == null) {
      errors.at("data").required("data is mandatory");
    } else if (!(revision.data() instanceof JsonObject)) {
      errors.at("data").required("data must be a valid JSON object");
    }
  }

  @Override
  public void validateUpdate(
      ControllerRevision revision, ControllerRevision old, FieldErrors errors) {
    errors.at("data").requireUnchanged(revision.data(), old.data());
  }

  @Override
  public List<Column<ControllerRevision>> columns() {
    return List.of(
        Column.objectName(),
        Column.text(
            "Controller",
            revision -> revision.controller().map(ControllerRevisionRules::shown).orElse("<none>")),
        Column.<ControllerRevision>number("Revision", ControllerRevision::revision)
            .declaredAs("string"),
        Column.age());
  }

  private static String shown(OwnerReference owner) {
    int slash = owner.apiVersion().indexOf('/');
    return owner.kind().toLowerCase(Locale.ROOT)
        + (slash < 0 ? "" : "." + owner.apiVersion().substring(0, slash))
        + "/"
        + owner.name();
  }
}
