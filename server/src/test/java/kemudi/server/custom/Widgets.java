package kemudi.server.custom;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.client.PatchType;
import kemudi.model.json.YamlReader;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.model.workload.StatusConditions;
import kemudi.server.TestServer;

/// A custom kind in a group of its own.
record Widgets(TestServer server, String group) {
  static String definition(String group) {
    try (InputStream in = Widgets.class.getResourceAsStream("widgets.yaml")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("GROUP", group);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Widgets install(TestServer server, String group) {
    server.create(CustomResourceDefinition.TYPE, definition(group));
    Widgets widgets = new Widgets(server, group);
    await().until(() -> StatusConditions.isTrue(widgets.stored(), "Established"));
    return widgets;
  }

  CustomResourceDefinition stored() {
    return server
        .client()
        .get(CustomResourceDefinition.TYPE, ObjectKey.cluster("widgets." + group));
  }

  /// Patches the definition, and waits until the change is served.
  void redefine(String jsonPatch) {
    var before = server.kinds().find(group + "/v1", "widgets");
    server
        .client()
        .patch(
            CustomResourceDefinition.TYPE,
            stored().key(),
            PatchType.JSON,
            YamlReader.readObject("patch: " + jsonPatch).array("patch"));
    await().until(() -> !server.kinds().find(group + "/v1", "widgets").equals(before));
  }

  ResourceType<AnyResource> type() {
    return ResourceType.dynamic(group, "v1", "Widget", "widgets", true);
  }

  String url(String version) {
    return "/apis/" + group + "/" + version + "/namespaces/default/widgets";
  }

  String body(String name, String spec) {
    return "{apiVersion: %s/v1, kind: Widget, metadata: {name: %s}, spec: %s}"
        .formatted(group, name, spec);
  }

  AnyResource create(String name, String spec) {
    return server.create(type(), body(name, spec));
  }

  AnyResource patch(String name, String subresource, String yaml) {
    return server
        .client()
        .patch(
            type(),
            new ObjectKey("default", name),
            subresource,
            PatchType.MERGE,
            YamlReader.readObject(yaml));
  }
}
