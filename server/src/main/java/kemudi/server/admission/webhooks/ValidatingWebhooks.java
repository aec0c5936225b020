package kemudi.server.admission.webhooks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import kemudi.model.api.admissionregistration.ValidatingWebhookConfiguration;
import kemudi.model.json.JsonObject;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.Configuration;
import org.jspecify.annotations.Nullable;

/// Calls the validating webhooks, all at once. Of several refusals, the first in order is reported.
public final class ValidatingWebhooks implements Admission {
  private final Supplier<List<Hook>> hooks;
  private final Dispatcher dispatcher;

  public ValidatingWebhooks(Configuration configuration, Dispatcher dispatcher) {
    this.hooks = configuration.digest(ValidatingWebhookConfiguration.TYPE, Hook::allOf);
    this.dispatcher = dispatcher;
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    List<Supplier<Dispatcher.Outcome>> calls = new ArrayList<>();
    for (Hook hook : hooks.get()) {
      dispatcher
          .match(hook, object, request)
          .ifPresent(invocation -> calls.add(() -> dispatcher.call(hook, invocation, false)));
    }
    if (!calls.isEmpty()) {
      Dispatcher.Outcome.report(
          calls.stream().gather(Gatherers.mapConcurrent(calls.size(), Supplier::get)).toList(),
          request);
    }
  }
}
