package example.website;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;

/// The Deployment of a Website. The SDK writes it by server-side apply, with an owner reference.
public final class WebsiteDeployment extends CRUDKubernetesDependentResource<Deployment, Website> {
  @Override
  protected Deployment desired(Website site, Context<Website> context) {
    return new DeploymentBuilder()
        .withNewMetadata()
        .withName(site.getMetadata().getName())
        .withNamespace(site.getMetadata().getNamespace())
        .endMetadata()
        .withNewSpec()
        .withReplicas(site.getSpec().replicas())
        .withNewSelector()
        .withMatchLabels(site.podLabels())
        .endSelector()
        .withTemplate(pods(site))
        .endSpec()
        .build();
  }

  private static PodTemplateSpec pods(Website site) {
    return new PodTemplateSpecBuilder()
        .withNewMetadata()
        .withLabels(site.podLabels())
        .endMetadata()
        .withNewSpec()
        .withContainers(
            new ContainerBuilder().withName("web").withImage(site.getSpec().image()).build())
        .endSpec()
        .build();
  }
}
