package kemudi.server.kinds.build;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildStatus;
import kemudi.model.build.Builds;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Ages;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The Build kind. Its status is written with the rest of it, since that is how `oc` cancels one.
record BuildRules(List<Subresource<Build>> subresources) implements KindRules<Build> {
  /// Leaves room for the `-build` of its pod.
  private static final int LONGEST_NAME = 247;

  @Override
  public ResourceType<Build> type() {
    return Build.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.inCategories("all").with(Trait.HIDDEN, Trait.GENERATION);
  }

  @Override
  public Build withDefaults(Build build) {
    return build.editSpec(BuildSpecs::withDefaults);
  }

  @Override
  public Build prepareCreate(Build build, WriteContext context) {
    return build.withStatus(
        BuildStatus.EMPTY.withPhase(Builds.NEW).withConfig(build.status().config()));
  }

  @Override
  public Build prepareUpdate(Build build, Build old, WriteContext context) {
    return build.status().phase().isEmpty() ? build.withStatus(old.status()) : build;
  }

  @Override
  public void validate(Build build, FieldErrors errors) {
    errors.at("metadata", "name").requireAtMostBytes(build.name(), LONGEST_NAME);
    BuildSpecs.validate(build.spec(), errors.at("spec"));
    errors
        .at("status", "phase")
        .requireOneOf(
            build.status().phase(),
            Builds.NEW,
            Builds.PENDING,
            Builds.RUNNING,
            Builds.COMPLETE,
            Builds.FAILED,
            Builds.ERROR,
            Builds.CANCELLED);
  }

  @Override
  public void validateUpdate(Build build, Build old, FieldErrors errors) {
    // The revision is learned from the clone.
    errors
        .at("spec")
        .require(
            build.spec().withRevision(null).equals(old.spec().withRevision(null)),
            "content of spec is not printed out, please refer to the \"details\"",
            "spec is immutable");
    String phase = build.status().phase();
    errors
        .at("status", "phase")
        .require(
            !Builds.hasEnded(old) || phase.equals(old.status().phase()),
            phase,
            "phase cannot be updated from a terminal state");
  }

  @Override
  public List<String> warnings(Build build) {
    return BuildSpecs.warnings(build.spec());
  }

  @Override
  public Map<String, Function<Build, String>> selectableFields() {
    return Map.of(
        "status", build -> build.status().phase(), "podName", build -> Builds.podKey(build).name());
  }

  @Override
  public List<Column<Build>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Type", build -> build.spec().strategy().type()),
        Column.text("From", build -> BuildSpecs.origin(build.spec())),
        Column.text(
            "Status",
            build ->
                build.status().phase()
                    + (build.status().reason().isEmpty()
                        ? ""
                        : " (" + build.status().reason() + ")")),
        Column.timed(
            "Started",
            (build, now) ->
                build.status().startTimestamp() == null
                    ? ""
                    : Ages.since(build.status().startTimestamp(), now) + " ago"),
        Column.text(
            "Duration",
            build ->
                build.status().duration() == 0
                    ? ""
                    : Ages.of(Duration.ofNanos(build.status().duration()))));
  }
}
