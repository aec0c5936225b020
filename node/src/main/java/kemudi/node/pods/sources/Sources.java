package kemudi.node.pods.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.object.ObjectKey;

/// The ConfigMaps and Secrets of one pod's namespace, each as its keys and their bytes.
public interface Sources {
  Optional<Map<String, byte[]>> configMap(String name);

  Optional<Map<String, byte[]>> secret(String name);

  static Sources of(Pod pod, Watches watches) {
    return new Sources() {
      @Override
      public Optional<Map<String, byte[]>> configMap(String name) {
        return watches
            .find(ConfigMap.TYPE, new ObjectKey(pod.namespace(), name), pod.uid())
            .map(
                found -> {
                  Map<String, byte[]> data = new TreeMap<>(found.binaryData());
                  found.data().forEach((key, text) -> data.put(key, text.getBytes(UTF_8)));
                  return data;
                });
      }

      @Override
      public Optional<Map<String, byte[]>> secret(String name) {
        return watches
            .find(Secret.TYPE, new ObjectKey(pod.namespace(), name), pod.uid())
            .map(Secret::data);
      }
    };
  }
}
