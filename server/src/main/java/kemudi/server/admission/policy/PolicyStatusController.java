package kemudi.server.admission.policy;

import kemudi.model.api.admissionregistration.TypeChecking;
import kemudi.model.api.admissionregistration.ValidatingAdmissionPolicy;
import kemudi.model.client.Client;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.admission.Versions;
import kemudi.server.context.ServerContext;

/// Reports in each policy's status what is wrong with the types of its expressions.
public final class PolicyStatusController implements Component {
  private final Client client;
  private final Versions versions;
  private final Informer<ValidatingAdmissionPolicy> policies;
  private final WorkQueue<ObjectKey> queue;

  public PolicyStatusController(ServerContext context, Versions versions) {
    this.client = context.client();
    this.versions = versions;
    this.policies = context.informers().of(ValidatingAdmissionPolicy.TYPE);
    this.queue = new WorkQueue<>("admission policy status", context.timers());
  }

  @Override
  public void start() {
    policies.onChange(policy -> queue.add(policy.key()));
    queue.serve(
        1,
        key -> {
          policies
              .find(key)
              .filter(
                  policy -> policy.status().observedGeneration() < policy.metadata().generation())
              .ifPresent(this::report);
          return Next.DONE;
        });
  }

  private void report(ValidatingAdmissionPolicy policy) {
    TypeChecking checked =
        TypeChecking.EMPTY.withExpressionWarnings(TypeChecks.warnings(policy.spec(), versions));
    policies.awaitSeen(
        client.updateStatus(
            policy.editStatus(
                status ->
                    status
                        .withObservedGeneration(policy.metadata().generation())
                        .withTypeChecking(checked))));
  }

  @Override
  public void close() {
    queue.close();
  }
}
