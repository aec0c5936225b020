package kemudi.server.kinds.projects;

import java.util.Map;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.openshift.project.Project;
import kemudi.model.api.openshift.project.ProjectRequest;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.api.rbac.RoleRef;
import kemudi.model.api.rbac.Subject;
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
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// `oc new-project`: makes a namespace, and whoever asked its administrator.
public record ProjectRequestRules(Client client, Authorizer authorizer)
    implements KindRules.Answered<ProjectRequest> {
  @Override
  public ResourceType<ProjectRequest> type() {
    return ProjectRequest.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.CREATE).with(Trait.HIDDEN);
  }

  @Override
  public void validate(ProjectRequest request, FieldErrors errors) {
    errors.at("metadata", "name").requireSetName(request.name(), NameRule.DNS_LABEL);
  }

  @Override
  public JsonObject answer(ProjectRequest request, WriteContext context) {
    String name = request.name();
    User user = context.user();
    if (name.matches("openshift|(openshift|kube|kubernetes)-.*")
        && !authorizer
            .decide(user, Access.ToResource.of("create", Namespace.TYPE, ObjectKey.cluster("")))
            .allowed()) {
      throw ApiException.forbidden(
          Project.TYPE, name, "the name is kept for the cluster's administrators: choose another");
    }
    Namespace wanted =
        Namespace.TYPE
            .named(request.key())
            .editMetadata(
                metadata ->
                    metadata.withAnnotations(
                        Map.of(
                            ProjectRules.DISPLAY_NAME,
                            request.displayName(),
                            ProjectRules.DESCRIPTION,
                            request.description(),
                            "openshift.io/requester",
                            user.name())));
    if (context.dryRun()
        ? client.find(Namespace.TYPE, wanted.key()).isPresent()
        : !client.createIfAbsent(wanted)) {
      throw ApiException.alreadyExists(Project.TYPE, name);
    }
    if (context.dryRun()) {
      return ProjectRules.of(wanted).json();
    }
    String group = RoleBinding.TYPE.group();
    client.createIfAbsent(
        RoleBinding.TYPE
            .named(new ObjectKey(name, "admin"))
            .withRoleRef(
                RoleRef.EMPTY.withApiGroup(group).withKind("ClusterRole").withName("admin"))
            .addToSubjects(
                Subject.EMPTY.withApiGroup(group).withKind("User").withName(user.name())));
    return ProjectRules.of(client.get(Namespace.TYPE, wanted.key())).json();
  }
}
