package kemudi.server.controllers.balancers;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.LoadBalancerIngress;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Service;
import kemudi.model.client.PatchType;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.net.LoadBalancers;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LoadBalancerControllerTest {
  @AutoClose private final TestCluster cluster = new TestCluster();

  private void addNode(String name, String address, String ready, Service served) {
    cluster.client.create(
        Node.TYPE.view(
            YamlReader.readObject(
                "{metadata: {name: %s}, status: {addresses: [{type: InternalIP, address: %s}], conditions: [{type: Ready, status: '%s'}]}}"
                    .formatted(name, address, ready))));
    cluster.client.patch(
        Node.TYPE,
        ObjectKey.cluster(name),
        PatchType.MERGE,
        LoadBalancers.patchServing(Set.of(served.uid())));
  }

  private List<String> addresses() {
    return cluster.get(Service.TYPE, "web").status().loadBalancer().ingress().stream()
        .map(LoadBalancerIngress::ip)
        .toList();
  }

  @Test
  void listsTheReadyNodesThatServeItUntilItIsSwitchedOff() {
    Service web =
        cluster.client.create(
            Service.TYPE.view(
                YamlReader.readObject(
                    "{metadata: {name: web, namespace: default}, spec: {type: LoadBalancer, ports: [{port: 80}]}}")));
    addNode("down", "10.10.0.1", "False", web);
    addNode("busy", "10.10.0.2", "True", web.editMetadata(metadata -> metadata.withUid("another")));
    addNode("serving", "10.10.0.3", "True", web);
    eventually(() -> assertThat(addresses()).containsExactly("10.10.0.3"));

    cluster.client.createIfAbsent(ConfigMap.TYPE.named(Settings.KEY));
    cluster.client.patch(
        ConfigMap.TYPE,
        Settings.KEY,
        PatchType.MERGE,
        JsonObject.of("data", JsonObject.of(Setting.LOAD_BALANCER.name(), "other")));
    eventually(() -> assertThat(addresses()).isEmpty());
  }
}
