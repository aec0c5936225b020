package kemudi.server.kinds.projects;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.api.openshift.project.Project;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.auth.Access;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.User;
import kemudi.server.rules.Column;
import kemudi.server.rules.Conversion;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// A Project is a Namespace that its members can list, describe and delete.
public record ProjectRules(Client client, Authorizer authorizer)
    implements KindRules.Forwarded<Project>, KindRules.Restricted<Project>, Conversion {
  static final String DISPLAY_NAME = "openshift.io/display-name";
  static final String DESCRIPTION = "openshift.io/description";

  static Project of(Namespace namespace) {
    return new Project(retyped(namespace.json(), Project.TYPE));
  }

  private static JsonObject retyped(JsonObject object, ResourceType<?> type) {
    return object
        .with("apiVersion", type.apiVersion())
        .with("kind", type.kind())
        .edit("metadata", metadata -> metadata.without("managedFields"));
  }

  @Override
  public ResourceType<Project> type() {
    return Project.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL
        .named(NameRule.DNS_LABEL)
        .only(Verb.CREATE, Verb.DELETE, Verb.GET, Verb.LIST, Verb.PATCH, Verb.UPDATE, Verb.WATCH)
        .with(Trait.HIDDEN);
  }

  @Override
  public Optional<Conversion> conversion() {
    return Optional.of(this);
  }

  @Override
  public String groupResource() {
    return Namespace.TYPE.groupResource();
  }

  @Override
  public JsonObject toStored(JsonObject served) {
    return retyped(served, Namespace.TYPE);
  }

  @Override
  public List<JsonObject> fromStored(List<JsonObject> stored) {
    return stored.stream().map(each -> retyped(each, Project.TYPE)).toList();
  }

  @Override
  public boolean isVisible(Project project, User user) {
    return authorizer
        .decide(
            user,
            Access.ToResource.of(
                "get", Namespace.TYPE, new ObjectKey(project.name(), project.name())))
        .allowed();
  }

  /// A namespace's labels choose its policies, so its own administrators must not reach them.
  @Override
  public void validateUpdate(Project project, Project old, FieldErrors errors) {
    if (!fixedPart(project).equals(fixedPart(old))) {
      errors
          .at("metadata")
          .forbidden(
              "only the annotations "
                  + DISPLAY_NAME
                  + " and "
                  + DESCRIPTION
                  + " of a project can be changed: change the namespace instead");
    }
  }

  private static List<?> fixedPart(Project project) {
    ObjectMeta metadata =
        project
            .metadata()
            .removeFromAnnotations(DISPLAY_NAME)
            .removeFromAnnotations(DESCRIPTION)
            .removeFromAnnotations("kubectl.kubernetes.io/last-applied-configuration");
    return List.of(
        metadata.labels(),
        metadata.annotations(),
        metadata.finalizers(),
        metadata.ownerReferences());
  }

  @Override
  public Optional<Project> current(ObjectKey key) {
    return client.find(Namespace.TYPE, key).map(ProjectRules::of);
  }

  @Override
  public Optional<Project> store(Project project, @Nullable Project old) {
    if (project.isDeleting() && old != null && !old.isDeleting()) {
      remove(old);
      return Optional.of(project);
    }
    try {
      return Optional.of(
          of(
              old == null
                  ? client.create(new Namespace(toStored(project.json())))
                  : client.update(
                      client
                          .get(Namespace.TYPE, project.key())
                          .editMetadata(
                              metadata ->
                                  metadata
                                      .withAnnotations(project.annotations())
                                      .withResourceVersion(old.resourceVersion())))));
    } catch (ApiException e) {
      if (e.isAlreadyExists() || e.isConflict()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public void remove(Project project) {
    client.delete(new Namespace(toStored(project.json())));
  }

  @Override
  public List<Column<Project>> columns() {
    return List.of(
        Column.objectName(),
        Column.text(
            "Display Name", project -> project.annotations().getOrDefault(DISPLAY_NAME, "")),
        Column.text("Status", project -> project.status().phase()));
  }

  @Override
  public Map<String, Function<Project, String>> selectableFields() {
    return Map.of("status.phase", project -> project.status().phase());
  }
}
