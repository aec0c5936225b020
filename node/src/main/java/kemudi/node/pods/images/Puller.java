package kemudi.node.pods.images;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.runtime.ContainerRuntime;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.RuntimeFailure;

/// Pulls for all of a node's pods, one pull of a name at a time: the runtime would have the others
/// wait for each layer's lock with long pauses.
public final class Puller {
  private final ContainerRuntime runtime;
  private final Map<String, CountDownLatch> pulling = new ConcurrentHashMap<>();

  public Puller(ContainerRuntime runtime) {
    this.runtime = runtime;
  }

  Optional<Cri.Image> find(String name) {
    return runtime.findImage(name);
  }

  /// Tries each login in turn, or none if there are none.
  Cri.Image pull(String name, List<Cri.Login> logins, boolean evenIfPresent)
      throws InterruptedException {
    CountDownLatch mine = new CountDownLatch(1);
    for (var other = pulling.putIfAbsent(name, mine);
        other != null;
        other = pulling.putIfAbsent(name, mine)) {
      other.await();
    }
    try {
      return (evenIfPresent ? Optional.<Cri.Image>empty() : find(name))
          .or(() -> find(pullWith(name, logins)))
          .orElseThrow(
              () -> new Refusal("ErrImagePull", "the image was removed as soon as it was pulled"));
    } finally {
      pulling.remove(name);
      mine.countDown();
    }
  }

  private String pullWith(String name, List<Cri.Login> logins) {
    try {
      return runtime.pullImage(name, logins.stream().findFirst());
    } catch (RuntimeFailure e) {
      if (logins.size() > 1) {
        return pullWith(name, logins.subList(1, logins.size()));
      }
      throw e;
    }
  }
}
