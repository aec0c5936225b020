package kemudi.server.controllers.bootstrap;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Batches;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Gives each namespace what its pods mount: the `default` ServiceAccount, and the cluster's CA.
public final class NamespaceFurnisher implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(NamespaceFurnisher.class);
  private static final String ACCOUNT = "default";
  private static final String ROOT_CA = "kube-root-ca.crt";

  private final Client client;
  private final Map<String, String> bundle;
  private final Informer<Namespace> namespaces;
  private final List<Informer<?>> furniture;
  private final WorkQueue<String> queue;

  public NamespaceFurnisher(ServerContext context) {
    client = context.client();
    bundle = Map.of("ca.crt", context.authority().pem());
    namespaces = context.informers().of(Namespace.TYPE);
    furniture =
        List.of(
            context
                .informers()
                .of(
                    ServiceAccount.TYPE,
                    Query.ALL.withField("metadata.name", ACCOUNT).withMetadataOnly()),
            context
                .informers()
                .of(
                    ConfigMap.TYPE,
                    Query.ALL.withField("metadata.name", ROOT_CA).withMetadataOnly()));
    queue = new WorkQueue<>("namespace-furnisher", context.timers());
  }

  @Override
  public void start() {
    namespaces.onChange(namespace -> queue.add(namespace.name()));
    for (Informer<?> informer : furniture) {
      informer.onChange(object -> queue.add(object.namespace()));
      informer.awaitSynced();
    }
    try {
      Batches.atOnce(List.of("default", "kube-system"), this::furnish);
    } catch (ApiException e) {
      LOG.warn("cannot furnish the first namespaces yet: {}", e.getMessage());
    }
    queue.serve(
        4,
        name -> {
          if (namespaces
              .find(ObjectKey.cluster(name))
              .filter(namespace -> !namespace.isDeleting())
              .isPresent()) {
            furnish(name);
          }
          return Next.DONE;
        });
  }

  private void furnish(String namespace) {
    UnaryOperator<ConfigMap> fill =
        map ->
            map.withData(bundle)
                .editMetadata(
                    metadata ->
                        metadata.putInAnnotations(
                            "kubernetes.io/description",
                            "The authority that signs the API server's certificate, for pods to verify it with."));
    try {
      Batches.atOnce(
          List.<Fixture<?>>of(
              Fixture.of(ServiceAccount.TYPE.named(new ObjectKey(namespace, ACCOUNT))),
              new Fixture<>(
                  fill.apply(ConfigMap.TYPE.named(new ObjectKey(namespace, ROOT_CA))), fill)),
          fixture -> fixture.ensure(client));
    } catch (ApiException e) {
      if (!e.hasCause("NamespaceTerminating")) {
        throw e;
      }
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
