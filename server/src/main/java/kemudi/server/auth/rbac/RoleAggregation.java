package kemudi.server.auth.rbac;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.PolicyRule;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.server.context.ServerContext;

/// Keeps the rules of each ClusterRole that has an `aggregationRule` equal to those of the roles
/// that it selects.
public final class RoleAggregation implements Component {
  private final Client client;
  private final Informer<ClusterRole> roles;
  private final WorkQueue<ObjectKey> queue;

  public RoleAggregation(ServerContext context) {
    this.client = context.client();
    this.roles = context.informers().of(ClusterRole.TYPE);
    this.queue = new WorkQueue<>("role aggregation", context.timers());
  }

  /// The rules that an aggregating role should have.
  static List<PolicyRule> gathered(ClusterRole role, Collection<ClusterRole> all) {
    return role.aggregationRuleOrEmpty().clusterRoleSelectors().stream()
        .map(Selector::of)
        .flatMap(
            selector ->
                all.stream()
                    .filter(
                        each -> selector.matches(each.labels()) && !each.name().equals(role.name()))
                    .sorted(Comparator.comparing(ClusterRole::name)))
        .flatMap(each -> each.rules().stream())
        .distinct()
        .toList();
  }

  @Override
  public void start() {
    Index<Boolean, ClusterRole> aggregating =
        roles.index("aggregating", role -> List.of(role.aggregationRule() != null));
    roles.awaitSynced(); // from half a list, a role would lose rules
    roles.onEvent((_, _) -> aggregating.get(true).forEach(role -> queue.add(role.key())));
    queue.serve(1, this::reconcile);
  }

  private Next reconcile(ObjectKey key) {
    ClusterRole role = roles.find(key).orElse(ClusterRole.EMPTY);
    if (role.aggregationRule() != null) {
      List<PolicyRule> rules = gathered(role, roles.list());
      // As sets, because roles that select each other would reorder their rules for ever.
      if (!Set.copyOf(rules).equals(Set.copyOf(role.rules()))) {
        roles.awaitSeen(client.update(role.withRules(rules)));
      }
    }
    return Next.DONE;
  }

  @Override
  public void close() {
    queue.close();
  }
}
