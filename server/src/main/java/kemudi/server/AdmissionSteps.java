package kemudi.server;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kemudi.model.client.Client;
import kemudi.model.lifecycle.Component;
import kemudi.server.admission.Admission;
import kemudi.server.admission.Configuration;
import kemudi.server.admission.Versions;
import kemudi.server.admission.builds.BuildPodGuard;
import kemudi.server.admission.classes.ClaimResize;
import kemudi.server.admission.classes.DefaultClass;
import kemudi.server.admission.classes.OwnVolumeFirst;
import kemudi.server.admission.classes.StorageProtection;
import kemudi.server.admission.classes.StorageRelease;
import kemudi.server.admission.images.StreamImages;
import kemudi.server.admission.ingress.SiteAdmission;
import kemudi.server.admission.limits.LimitRanger;
import kemudi.server.admission.matching.RequestMatcher;
import kemudi.server.admission.namespace.NamespaceLifecycle;
import kemudi.server.admission.podsecurity.PodSecurity;
import kemudi.server.admission.policy.ParameterAccess;
import kemudi.server.admission.policy.PolicyStatusController;
import kemudi.server.admission.policy.ValidatingPolicies;
import kemudi.server.admission.quota.Census;
import kemudi.server.admission.quota.QuotaAdmission;
import kemudi.server.admission.quota.QuotaController;
import kemudi.server.admission.scheduling.DefaultTolerations;
import kemudi.server.admission.scheduling.NewNodeTaint;
import kemudi.server.admission.scheduling.PodPriority;
import kemudi.server.admission.scheduling.RuntimeClasses;
import kemudi.server.admission.webhooks.Dispatcher;
import kemudi.server.admission.webhooks.MutatingWebhooks;
import kemudi.server.admission.webhooks.ValidatingWebhooks;
import kemudi.server.api.Kinds;
import kemudi.server.auth.Authorizer;
import kemudi.server.context.ServerContext;
import kemudi.server.store.Store;
import kemudi.server.webhook.WebhookCaller;

/// Lists the steps of admission in upstream's order, and the controllers that go with them.
final class AdmissionSteps {
  private final ServerContext context;
  private final AccessControl access;
  private final Configuration configuration;
  private final Versions versions;
  private final Census census;

  AdmissionSteps(ServerContext context, Store store, Kinds kinds, AccessControl access) {
    this.context = context;
    this.access = access;
    this.versions = new Versions(kinds::all);
    this.configuration =
        new Configuration(context.client(), type -> store.lastChange(type.groupResource()));
    this.census =
        new Census(
            context,
            new CollectableKinds(kinds),
            mirror -> mirror.awaitRevision(store.lastChange(mirror.type().groupResource())));
  }

  List<Admission> all(WebhookCaller webhooks) {
    Client client = context.client();
    Authorizer authorizer = access.authorizer();
    Dispatcher dispatcher =
        new Dispatcher(new RequestMatcher(client, versions), webhooks, authorizer);
    List<Admission> builtIn = builtIn();
    List<Admission> configured =
        List.of(
            new ParameterAccess(client, versions, authorizer),
            new MutatingWebhooks(configuration, dispatcher, builtIn),
            new ValidatingPolicies(configuration, client, versions, authorizer),
            new ValidatingWebhooks(configuration, dispatcher),
            new QuotaAdmission(
                census, versions)); // last, so that it holds room for no write that another refuses
    return Stream.concat(builtIn.stream(), configured.stream()).toList();
  }

  private List<Admission> builtIn() {
    Client client = context.client();
    List<Admission> steps =
        new ArrayList<>(List.of(new NamespaceLifecycle(client), new LimitRanger(configuration)));
    steps.addAll(access.admission());
    steps.addAll(
        List.of(
            new NewNodeTaint(),
            new BuildPodGuard(client),
            new PodSecurity(client),
            new PodPriority(configuration),
            new DefaultTolerations(),
            new StreamImages(client),
            new OwnVolumeFirst(client),
            DefaultClass.ofClaims(configuration),
            new StorageProtection(),
            new ClaimResize(client),
            new RuntimeClasses(client),
            DefaultClass.ofIngresses(configuration),
            new SiteAdmission(context.informers(), access.freshness())));
    return steps;
  }

  List<Component> controllers(ServerContext acting) {
    return List.of(
        new QuotaController(acting, census),
        new StorageRelease(acting),
        new PolicyStatusController(acting, versions));
  }
}
