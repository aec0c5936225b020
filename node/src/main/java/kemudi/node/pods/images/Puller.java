package kemudi.node.pods.images;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import kemudi.model.build.BuildPods;
import kemudi.model.lifecycle.Timers;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.runtime.ContainerRuntime;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.RuntimeFailure;

/// Pulls for all of a node's pods, one pull of a name at a time: the runtime would have the others
/// wait for each layer's lock with long pauses.
public final class Puller {
  private static final Pattern ID = Pattern.compile("(sha256)?:?[0-9a-f]*");

  private final ContainerRuntime runtime;
  private final Map<String, CountDownLatch> pulling = new ConcurrentHashMap<>();

  private final Timers timers;

  /// By image id, when a pod last asked for it and the logins with which it was pulled.
  private final Map<String, Duration> lastUses = new ConcurrentHashMap<>();

  private final Map<String, List<Cri.Login>> lastLogins = new ConcurrentHashMap<>();

  public Puller(ContainerRuntime runtime, Timers timers) {
    this.timers = timers;
    this.runtime = runtime;
  }

  /// The runtime also finds an image by its id, or by the first digits of that. A pod may not: it
  /// would get another namespace's image without naming the repository, by which access is decided.
  Optional<Cri.Image> find(String name) {
    boolean couldBeId = ID.matcher(name).matches();
    String asTag = "docker.io/library/" + name + ":latest";
    return runtime
        .findImage(name)
        .filter(image -> !couldBeId || image.getRepoTagsList().contains(asTag))
        .map(this::noteUse);
  }

  private Cri.Image noteUse(Cri.Image image) {
    lastUses.put(image.getId(), timers.elapsed());
    return image;
  }

  Optional<Duration> lastUse(Cri.Image image) {
    return Optional.ofNullable(lastUses.get(image.getId()));
  }

  /// Pulls one of the names of an image that is here, with the logins that it came by.
  void pullAgain(Cri.Image image, String name) {
    pullWith(name, lastLogins.getOrDefault(image.getId(), List.of()));
  }

  void forget(Cri.Image image) {
    lastUses.remove(image.getId());
    lastLogins.remove(image.getId());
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
      Cri.Image image =
          (evenIfPresent ? Optional.<Cri.Image>empty() : find(name))
              .or(() -> runtime.findImage(pullWith(name, logins)))
              .orElseThrow(
                  () ->
                      new Refusal(
                          "ErrImagePull", "the image was removed as soon as it was pulled"));
      lastLogins.put(image.getId(), logins);
      return noteUse(image);
    } finally {
      pulling.remove(name);
      mine.countDown();
    }
  }

  private String pullWith(String name, List<Cri.Login> logins) {
    // Whoever could answer for `localhost` would have their program run in every sandbox and build.
    if (name.replaceFirst("@.*", "").equals(BuildPods.IMAGE)) {
      throw new Refusal(
          "ErrImagePull",
          "each node makes this image itself, and never pulls it; use another name");
    }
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
