package kemudi.junit;

import java.lang.reflect.AnnotatedElement;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.support.AnnotationSupport;

/// What a parameter or a field can ask of a cluster.
enum Injection {
  CLUSTER,
  CLIENT,
  CONFIG,
  KUBECONFIG_FILE,
  KUBECONFIG_TEXT;

  /// fabric8's types go by name, since it may be absent.
  static Optional<Injection> askedBy(AnnotatedElement element, Class<?> type) {
    if (AnnotationSupport.isAnnotated(element, Kubeconfig.class)) {
      if (type != Path.class && type != String.class) {
        throw new ExtensionConfigurationException(
            "@Kubeconfig goes on a Path or a String, not on " + element);
      }
      return Optional.of(type == Path.class ? KUBECONFIG_FILE : KUBECONFIG_TEXT);
    }
    return switch (type.getName()) {
      case "kemudi.junit.KemudiCluster" -> Optional.of(CLUSTER);
      case "io.fabric8.kubernetes.client.KubernetesClient" -> Optional.of(CLIENT);
      case "io.fabric8.kubernetes.client.Config" -> Optional.of(CONFIG);
      default -> Optional.empty();
    };
  }

  Object from(KemudiCluster cluster) {
    return switch (this) {
      case CLUSTER -> cluster;
      case CLIENT -> cluster.client();
      case CONFIG -> Fabric8.config(cluster.kubeconfigText());
      case KUBECONFIG_FILE -> cluster.kubeconfig();
      case KUBECONFIG_TEXT -> cluster.kubeconfigText();
    };
  }
}
