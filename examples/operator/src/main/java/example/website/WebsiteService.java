package example.website;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;

/// The Service in front of a Website's pods.
public final class WebsiteService extends CRUDKubernetesDependentResource<Service, Website> {
  @Override
  protected Service desired(Website site, Context<Website> context) {
    return new ServiceBuilder()
        .withNewMetadata()
        .withName(site.getMetadata().getName())
        .withNamespace(site.getMetadata().getNamespace())
        .endMetadata()
        .withNewSpec()
        .withSelector(site.podLabels())
        .withPorts(new ServicePortBuilder().withPort(80).withProtocol("TCP").build())
        .endSpec()
        .build();
  }
}
