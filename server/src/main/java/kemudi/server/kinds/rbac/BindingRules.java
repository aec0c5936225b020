package kemudi.server.kinds.rbac;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import kemudi.model.api.rbac.Role;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.api.rbac.RoleRef;
import kemudi.model.api.rbac.Subject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// RoleBindings and ClusterRoleBindings, which differ only in their scope.
public record BindingRules<T extends Resource<T>>(ResourceType<T> type) implements KindRules<T> {
  private static final String GROUP = Role.TYPE.group();

  @Override
  public Traits traits() {
    return Traits.USUAL.named(NameRule.PATH_SEGMENT).with(Trait.CREATED_BY_UPDATE);
  }

  @Override
  public T withDefaults(T object) {
    return type.view(
        binding(object)
            .editRoleRef(role -> role.apiGroup().isEmpty() ? role.withApiGroup(GROUP) : role)
            .editEachOfSubjects(
                subject ->
                    subject.apiGroup().isEmpty()
                            && List.of("User", "Group").contains(subject.kind())
                        ? subject.withApiGroup(GROUP)
                        : subject)
            .json());
  }

  @Override
  public void validate(T object, FieldErrors errors) {
    RoleRef role = binding(object).roleRef();
    errors.at("roleRef", "apiGroup").requireOneOf(role.apiGroup(), GROUP);
    if (type.namespaced()) {
      errors.at("roleRef", "kind").requireOneOf(role.kind(), "Role", "ClusterRole");
    } else {
      errors.at("roleRef", "kind").requireOneOf(role.kind(), "ClusterRole");
    }
    if (errors.at("roleRef", "name").requireSet(role.name())) {
      errors.at("roleRef", "name").requireName(role.name(), NameRule.PATH_SEGMENT);
    }
    errors.at("subjects").each(binding(object).subjects(), this::subject);
  }

  private void subject(Subject subject, FieldErrors errors) {
    boolean named = errors.at("name").requireSet(subject.name());
    if (subject.kind().equals("ServiceAccount")) {
      if (named) {
        errors.at("name").requireName(subject.name(), NameRule.DNS_SUBDOMAIN);
      }
      errors.at("apiGroup").requireOneOf(subject.apiGroup(), "");
      if (!type.namespaced()) {
        errors.at("namespace").requireSet(subject.namespace());
      }
    } else if (errors.at("kind").requireOneOf(subject.kind(), "ServiceAccount", "User", "Group")) {
      errors.at("apiGroup").requireOneOf(subject.apiGroup(), GROUP);
    }
  }

  @Override
  public void validateUpdate(T object, T old, FieldErrors errors) {
    RoleRef role = binding(object).roleRef();
    errors
        .at("roleRef")
        .require(role.equals(binding(old).roleRef()), role, "cannot change roleRef");
  }

  @Override
  public List<Column<T>> columns() {
    return List.of(
        Column.objectName(),
        Column.text(
            "Role",
            object -> binding(object).roleRef().kind() + "/" + binding(object).roleRef().name()),
        Column.age(),
        subjects("User", Subject::name),
        subjects("Group", Subject::name),
        subjects("ServiceAccount", subject -> subject.namespace() + "/" + subject.name()));
  }

  private Column<T> subjects(String kind, Function<Subject, String> shown) {
    return Column.<T>text(
            kind + "s",
            object ->
                binding(object).subjects().stream()
                    .filter(subject -> subject.kind().equals(kind))
                    .map(shown)
                    .collect(joining(", ")))
        .wide();
  }

  private RoleBinding binding(T object) {
    return new RoleBinding(object.json());
  }
}
