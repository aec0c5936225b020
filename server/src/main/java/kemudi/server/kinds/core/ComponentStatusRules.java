package kemudi.server.kinds.core;

import java.util.List;
import java.util.stream.Stream;
import kemudi.model.api.core.ComponentCondition;
import kemudi.model.api.core.ComponentStatus;
import kemudi.model.client.Verb;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Traits;

/// The ComponentStatus kind, which old dashboards and scripts still read. The scheduler, the
/// controllers and the store are parts of the process that answers, so an answer vouches for all
/// three.
final class ComponentStatusRules implements KindRules.Computed<ComponentStatus> {
  @Override
  public ResourceType<ComponentStatus> type() {
    return ComponentStatus.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.GET, Verb.LIST).shortNames("cs");
  }

  @Override
  public List<ComponentStatus> compute(String namespace) {
    ComponentCondition healthy =
        ComponentCondition.EMPTY.withType("Healthy").withStatus("True").withMessage("ok");
    return Stream.of("controller-manager", "etcd-0", "scheduler")
        .map(name -> type().named(ObjectKey.cluster(name)).addToConditions(healthy))
        .toList();
  }

  @Override
  public List<Column<ComponentStatus>> columns() {
    return List.of(
        Column.objectName(),
        Column.text(
            "Status", each -> health(each).status().equals("True") ? "Healthy" : "Unhealthy"),
        Column.text("Message", each -> health(each).message()),
        Column.text("Error", each -> health(each).error()));
  }

  private static ComponentCondition health(ComponentStatus component) {
    return component.conditions().getFirst();
  }
}
