package kemudi.server.kinds.pod;

import kemudi.model.api.core.Binding;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The `bindings` resource, an older way to reach a pod's `binding` subresource.
final class BindingRules implements KindRules.Answered<Binding> {
  private final Client client;

  BindingRules(Client client) {
    this.client = client;
  }

  @Override
  public ResourceType<Binding> type() {
    return Binding.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.CREATE);
  }

  @Override
  public void validate(Binding binding, FieldErrors errors) {
    errors.at("metadata", "name").requireSet(binding.name());
    PodBinding.validate(binding, errors);
  }

  @Override
  public JsonObject answer(Binding binding, WriteContext context) {
    if (!context.dryRun()) {
      return client.create(Pod.TYPE, binding.key(), "binding", binding);
    }
    PodBinding.checkBindable(client.get(Pod.TYPE, binding.key()), binding);
    return PodBinding.created();
  }
}
