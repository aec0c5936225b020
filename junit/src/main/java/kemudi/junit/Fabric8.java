package kemudi.junit;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import kemudi.model.lifecycle.Lifecycle;

/// All calls of fabric8, in a class that is loaded only for those who have it.
final class Fabric8 {
  /// In place of 10 s, which the first request of a cold JVM can exceed on a crowded build machine.
  private static final int PATIENCE_MILLIS = 60_000;

  private Fabric8() {}

  /// From the kubeconfig alone: neither the environment nor `~/.kube` can point it at a real
  /// cluster.
  static Config config(String kubeconfig) {
    Config config = Config.fromKubeconfig(kubeconfig);
    config.setConnectionTimeout(PATIENCE_MILLIS);
    config.setRequestTimeout(PATIENCE_MILLIS);
    return config;
  }

  static KubernetesClient client(String kubeconfig, Lifecycle owner) {
    return owner.own(new KubernetesClientBuilder().withConfig(config(kubeconfig)).build());
  }

  static boolean isClosed(KubernetesClient client) {
    return client.getHttpClient().isClosed();
  }
}
