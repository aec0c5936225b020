package kemudi.server.aggregation;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.Query;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;

/// Keeps up the ConfigMap that tells extension servers whose certificates and headers to believe.
final class AuthenticationConfigMap implements Component {
  static final ObjectKey KEY = new ObjectKey("kube-system", "extension-apiserver-authentication");

  private final ServerContext context;
  private final FrontProxy frontProxy;
  private final WorkQueue<ObjectKey> queue;

  AuthenticationConfigMap(ServerContext context, FrontProxy frontProxy) {
    this.context = context;
    this.frontProxy = frontProxy;
    this.queue = new WorkQueue<>("extension authentication", context.timers());
  }

  @Override
  public void start() {
    context
        .informers()
        .of(ConfigMap.TYPE, Query.in(KEY.namespace()).withField("metadata.name", KEY.name()))
        .onChange(_ -> queue.add(KEY));
    queue.add(KEY);
    queue.serve(1, _ -> reconcile());
  }

  private Next reconcile() {
    Map<String, String> data = new TreeMap<>(frontProxy.description());
    data.put("client-ca-file", context.authority().pem());
    Optional<ConfigMap> stored = context.client().find(ConfigMap.TYPE, KEY);
    if (stored.isEmpty()) {
      context.client().create(ConfigMap.TYPE.named(KEY).withData(data));
    } else if (!stored.get().data().equals(data)) {
      context.client().update(stored.get().withData(data));
    }
    return Next.DONE;
  }

  @Override
  public void close() {
    queue.close();
  }
}
