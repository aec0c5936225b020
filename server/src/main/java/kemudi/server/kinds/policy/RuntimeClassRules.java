package kemudi.server.kinds.policy;

import java.util.List;
import java.util.Map;
import kemudi.model.api.core.Toleration;
import kemudi.model.api.node.RuntimeClass;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import kemudi.server.kinds.pod.spec.ResourceNames;
import kemudi.server.kinds.pod.spec.SchedulingChecks;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;

/// The RuntimeClass kind.
final class RuntimeClassRules implements KindRules<RuntimeClass> {
  @Override
  public ResourceType<RuntimeClass> type() {
    return RuntimeClass.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.CREATED_BY_UPDATE, Trait.VERSION_REQUIRED);
  }

  @Override
  public void validate(RuntimeClass runtime, FieldErrors errors) {
    errors.at("handler").requireName(runtime.handler(), NameRule.DNS_LABEL);
    Map<String, Quantity> overhead = runtime.overheadOrEmpty().podFixed();
    overhead.forEach(
        (name, amount) -> {
          ResourceNames.checkForContainer(name, errors.at("overhead", "limits").key(name));
          ResourceNames.checkAmount(name, amount, errors.at("overhead", "limits").key(name));
        });
    if (overhead.keySet().stream().anyMatch(ResourceNames::isHugePages)
        && !overhead.containsKey("cpu")
        && !overhead.containsKey("memory")) {
      errors.at("overhead").forbidden("HugePages require cpu or memory");
    }
    LabelChecks.labels(
        runtime.schedulingOrEmpty().nodeSelector(), errors.at("scheduling", "nodeSelector"));
    List<Toleration> tolerations = runtime.schedulingOrEmpty().tolerations();
    FieldErrors at = errors.at("scheduling", "tolerations");
    // Upstream names the list twice when it blames a field of one.
    at.at("tolerations").each(tolerations, SchedulingChecks::toleration);
    at.requireDistinct(tolerations.stream().map(each -> each.withTolerationSeconds(null)).toList());
  }

  @Override
  public void validateUpdate(RuntimeClass runtime, RuntimeClass old, FieldErrors errors) {
    errors.at("handler").requireUnchanged(runtime.handler(), old.handler());
  }

  @Override
  public List<Column<RuntimeClass>> columns() {
    return List.of(
        Column.objectName(), Column.text("Handler", RuntimeClass::handler), Column.age());
  }
}
