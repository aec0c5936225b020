package kemudi.app.doctor.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.admissionregistration.MutatingWebhookConfiguration;
import kemudi.model.api.admissionregistration.ServiceReference;
import kemudi.model.api.admissionregistration.ValidatingWebhookConfiguration;
import kemudi.model.api.admissionregistration.WebhookClientConfig;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Pem;

/// Whether each admission webhook that is in the cluster has a pod to answer it, and can trust it.
record WebhookCheck(Sight sight) implements Check {
  private record Hook(
      Suspect owner, String name, WebhookClientConfig config, String failurePolicy) {
    String consequence() {
      return failurePolicy.equals("Ignore")
          ? "So the writes that it should see pass unseen."
          : "So every write that it matches is refused.";
    }
  }

  @Override
  public String label() {
    return "webhooks";
  }

  @Override
  public Verdict examine() {
    List<Hook> hooks =
        Stream.concat(
                sight.list(MutatingWebhookConfiguration.TYPE, "").stream()
                    .flatMap(
                        owner ->
                            owner.webhooks().stream()
                                .map(
                                    hook ->
                                        new Hook(
                                            Suspect.of(owner),
                                            hook.name(),
                                            hook.clientConfig(),
                                            hook.failurePolicyOr("Fail")))),
                sight.list(ValidatingWebhookConfiguration.TYPE, "").stream()
                    .flatMap(
                        owner ->
                            owner.webhooks().stream()
                                .map(
                                    hook ->
                                        new Hook(
                                            Suspect.of(owner),
                                            hook.name(),
                                            hook.clientConfig(),
                                            hook.failurePolicyOr("Fail")))))
            .toList();
    return Verdict.of(
        sight.each(hooks, this::fault).stream().flatMap(Optional::stream).toList(),
        hooks.isEmpty() ? "none" : hooks.size() + " in use");
  }

  private Optional<Finding> fault(Hook hook) {
    ServiceReference service = hook.config().service();
    if (service == null) {
      return Optional.empty();
    }
    Backend backend =
        new Backend(
            sight, new ObjectKey(service.namespace(), service.name()), service.portOr(Ports.HTTPS));
    return backend
        .lack()
        .map(
            lack ->
                ClusterCode.WEBHOOK_WITHOUT_BACKEND.at(
                    hook.owner(),
                    "Webhook %s calls %s, which %s. %s"
                        .formatted(hook.name(), backend, lack, hook.consequence()),
                    backend.remedy(hook.owner())))
        .or(
            () ->
                distrust(new String(hook.config().caBundle(), UTF_8))
                    .map(
                        why ->
                            ClusterCode.WEBHOOK_UNTRUSTED.at(
                                hook.owner(),
                                "The caBundle of webhook %s %s. %s"
                                    .formatted(hook.name(), why, hook.consequence()),
                                "Give "
                                    + hook.owner()
                                    + " the authority that signed the certificate of "
                                    + backend
                                    + ", or install its app again.")))
        .filter(_ -> !backend.isStarting());
  }

  private Optional<String> distrust(String bundle) {
    try {
      return Pem.certificates(bundle).stream()
          .map(authority -> authority.getNotAfter().toInstant())
          .max(Comparator.naturalOrder())
          .filter(sight.now()::isAfter)
          .map(end -> "expired at " + end);
    } catch (IllegalArgumentException _) {
      return Optional.of("holds no certificate");
    }
  }
}
