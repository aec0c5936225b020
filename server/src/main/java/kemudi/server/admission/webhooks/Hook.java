package kemudi.server.admission.webhooks;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.function.Supplier;
import kemudi.model.api.admissionregistration.MutatingWebhook;
import kemudi.model.object.Resource;
import kemudi.server.admission.expressions.Clause;
import kemudi.server.admission.expressions.Vocabulary;
import kemudi.server.admission.matching.Criteria;

/// One webhook of a configuration, read once.
///
/// @param spec of either kind: a validating webhook has the same fields, less `reinvocationPolicy`
/// @param conditions compiled when a request first gets as far as them
record Hook(MutatingWebhook spec, Criteria criteria, Supplier<List<Clause>> conditions) {
  /// The webhooks of these configurations, in order.
  static List<Hook> allOf(List<? extends Resource<?>> configurations) {
    return configurations.stream()
        .flatMap(configuration -> configuration.json().array("webhooks").objects().stream())
        .map(MutatingWebhook::new)
        .map(
            spec ->
                new Hook(
                    spec,
                    Criteria.ofWebhook(spec.json()),
                    Suppliers.memoize(
                        () ->
                            spec.matchConditions().stream()
                                .map(each -> Vocabulary.WEBHOOK.compile(each.expression()))
                                .toList())))
        .toList();
  }

  boolean mayFail() {
    return spec.failurePolicyOr("").equals("Ignore");
  }
}
