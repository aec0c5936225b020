package kemudi.server.admission.webhooks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.api.admissionregistration.MutatingWebhookConfiguration;
import kemudi.model.json.JsonObject;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.Configuration;
import kemudi.server.admission.matching.Invocation;
import org.jspecify.annotations.Nullable;

/// Calls the mutating webhooks in turn. If one changes the object, the built-in steps run again, so
/// that an injected container gets its token and its limits, and then so does each webhook that
/// asked to see later changes.
public final class MutatingWebhooks implements Admission {
  private final Supplier<List<Hook>> hooks;
  private final Dispatcher dispatcher;
  private final List<Admission> builtIn;

  public MutatingWebhooks(
      Configuration configuration, Dispatcher dispatcher, List<Admission> builtIn) {
    this.hooks = configuration.digest(MutatingWebhookConfiguration.TYPE, Hook::allOf);
    this.dispatcher = dispatcher;
    this.builtIn = builtIn;
  }

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    List<Hook> all = hooks.get();
    if (all.isEmpty()) {
      return object;
    }
    Map<Hook, JsonObject> lastSeen = new HashMap<>();
    JsonObject result = object;
    for (Hook hook : all) {
      result = call(hook, result, request, lastSeen);
    }
    if (result.equals(object)) {
      return object;
    }
    for (Admission step : builtIn) {
      result = step.mutate(result, request);
    }
    for (Hook hook : all) {
      if (hook.spec().reinvocationPolicyOr("").equals("IfNeeded")
          && !result.equals(lastSeen.getOrDefault(hook, result))) {
        result = call(hook, result, request, lastSeen);
      }
    }
    return result;
  }

  /// A deletion has no object to change, but these webhooks hear of it and may refuse it.
  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (object == null) {
      for (Hook hook : hooks.get()) {
        var _ =
            dispatcher.match(hook, null, request).flatMap(invocation -> change(hook, invocation));
      }
    }
  }

  private JsonObject call(
      Hook hook, JsonObject object, AdmissionRequest request, Map<Hook, JsonObject> lastSeen) {
    Optional<Invocation> invocation = dispatcher.match(hook, object, request);
    if (invocation.isEmpty()) {
      return object;
    }
    JsonObject result = change(hook, invocation.get()).orElse(object);
    lastSeen.put(hook, result);
    return result;
  }

  private Optional<JsonObject> change(Hook hook, Invocation invocation) {
    Dispatcher.Outcome outcome = dispatcher.call(hook, invocation, true);
    Dispatcher.Outcome.report(List.of(outcome), invocation.request());
    return outcome.patch().isEmpty()
        ? Optional.empty()
        : Optional.of(dispatcher.patched(hook, invocation, outcome.patch()));
  }
}
