package kemudi.server.kinds.admissionregistration;

import java.util.List;
import kemudi.model.api.admissionregistration.MutatingWebhookConfiguration;
import kemudi.model.api.admissionregistration.ValidatingWebhookConfiguration;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;

/// The kinds of `admissionregistration.k8s.io`.
public final class AdmissionKinds {
  static final Traits TRAITS =
      Traits.USUAL.inCategories("api-extensions").with(Trait.GENERATION, Trait.VERSION_REQUIRED);

  private AdmissionKinds() {}

  public static List<KindRules<?>> all() {
    return List.of(
        new WebhookConfigurationRules<>(MutatingWebhookConfiguration.TYPE),
        new PolicyRules(),
        new PolicyBindingRules(),
        new WebhookConfigurationRules<>(ValidatingWebhookConfiguration.TYPE));
  }
}
