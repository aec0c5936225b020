package kemudi.node.network.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.object.ObjectKey;
import kemudi.node.pods.TestNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodePortLimitsTest {
  @Test
  void onlyANodePortHasTheRulesMadeAgain(@TempDir Path root) {
    try (TestNode node = new TestNode(root)) {
      ServiceCatalog catalog = new ServiceCatalog(node.context.informers());
      AtomicInteger wakes = new AtomicInteger();
      AtomicInteger seen = new AtomicInteger();
      new NodePortLimits(node.context, catalog, wakes::incrementAndGet);
      catalog.services().onEvent((_, _) -> seen.incrementAndGet());

      node.api.put(service("plain", ServicePort.EMPTY.withPort(80)));
      node.api.put(service("plain", ServicePort.EMPTY.withPort(81)));
      node.api.put(service("open", ServicePort.EMPTY.withPort(80).withNodePort(30080)));

      await()
          .until(() -> catalog.services().list().size() == 2 && seen.get() >= 2 && wakes.get() > 0);
      assertThat(wakes).hasValue(1);
    }
  }

  private static Service service(String name, ServicePort port) {
    return Service.TYPE.named(new ObjectKey("shop", name)).editSpec(spec -> spec.addToPorts(port));
  }
}
