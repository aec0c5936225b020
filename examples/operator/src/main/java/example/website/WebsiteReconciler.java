package example.website;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;

/// Keeps a Website's Deployment and Service, and reports how many of its pods are ready. It deletes
/// nothing: that is left to the cluster's garbage collector.
@ControllerConfiguration(name = "website-operator")
@Workflow(
    dependents = {
      @Dependent(type = WebsiteDeployment.class),
      @Dependent(type = WebsiteService.class)
    })
public final class WebsiteReconciler implements Reconciler<Website> {
  public static void main(String[] arguments) {
    Operator operator = new Operator();
    operator.register(new WebsiteReconciler());
    operator.start();
  }

  @Override
  public UpdateControl<Website> reconcile(Website site, Context<Website> context) {
    int ready =
        context
            .getSecondaryResource(Deployment.class)
            .map(Deployment::getStatus)
            .map(DeploymentStatus::getReadyReplicas)
            .orElse(0);
    Website patch = new Website();
    patch.setMetadata(
        new ObjectMetaBuilder()
            .withName(site.getMetadata().getName())
            .withNamespace(site.getMetadata().getNamespace())
            .build());
    patch.setStatus(Website.Status.of(ready, site.getSpec().replicas()));
    return UpdateControl.patchStatus(patch);
  }
}
