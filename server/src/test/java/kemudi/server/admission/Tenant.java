package kemudi.server.admission;

import java.util.UUID;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.client.ApiException;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.TestServer;

/// A namespace of its own on a server that tests share.
final class Tenant {
  final String name = "t" + UUID.randomUUID();
  private final TestServer server;

  Tenant(TestServer server) {
    this.server = server;
    server.create(Namespace.TYPE, "metadata: {name: %s, labels: {tier: test}}".formatted(name));
    server.client().createIfAbsent(ServiceAccount.TYPE.named(key("default")));
  }

  /// A refusal as its code and message, or `allowed`.
  static String outcome(Runnable write) {
    try {
      write.run();
      return "allowed";
    } catch (ApiException e) {
      return e.code() + " " + e.getMessage();
    }
  }

  ObjectKey key(String object) {
    return new ObjectKey(name, object);
  }

  /// Matches this namespace alone.
  String selector() {
    return "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: " + name + "}}";
  }

  <T extends Resource<T>> T object(ResourceType<T> type, String object, String yaml) {
    return type.view(
            YamlReader.readObject("{" + yaml + "}")
                .with("apiVersion", type.apiVersion())
                .with("kind", type.kind()))
        .editMetadata(
            metadata -> metadata.withName(object).withNamespace(type.namespaced() ? name : ""));
  }

  <T extends Resource<T>> T create(ResourceType<T> type, String object, String yaml) {
    return server.client().create(object(type, object, yaml));
  }

  String attempt(ResourceType<?> type, String object, String yaml) {
    return outcome(() -> create(type, object, yaml));
  }

  static String pod(String resources, String more) {
    return "spec: {containers: [{name: app, image: a, resources: {%s}}], %s}"
        .formatted(resources, more);
  }

  static String claim(String size, String more) {
    return "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}, %s}"
        .formatted(size, more);
  }
}
