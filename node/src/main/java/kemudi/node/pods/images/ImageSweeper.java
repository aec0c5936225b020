package kemudi.node.pods.images;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.lifecycle.Timers;
import kemudi.model.workload.PodFacts;
import kemudi.node.pods.plan.Member;
import kemudi.node.runtime.ContainerRuntime;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.RuntimeFailure;

/// Removes unused images, but never an only copy. The proof that a registry can give an image again
/// is a pull of each of its names, which goes the way that a pod's would and fetches no layer that
/// is already here.
public final class ImageSweeper {
  /// An image that was asked for this lately may be about to get its container.
  private static final Duration FRESH = Duration.ofMinutes(2);

  private static final Duration BETWEEN_QUESTIONS = Duration.ofMinutes(30);

  /// A tag may have moved, and then its pull fetches a new image, which is unpacked beside itself.
  private static final int ROOM_FOR_A_PULL = 4;

  /// The names of the unused images that went, and of those that may be an only copy.
  public record Outcome(List<String> removed, List<String> kept) {}

  private final ContainerRuntime runtime;
  private final Puller puller;
  private final Timers timers;

  /// By id, when no registry had an image.
  private final Map<String, Duration> missed = new HashMap<>();

  public ImageSweeper(ContainerRuntime runtime, Puller puller, Timers timers) {
    this.runtime = runtime;
    this.puller = puller;
    this.timers = timers;
  }

  /// Removes images, the longest unused first, for as long as room is wanted.
  public Outcome sweep(
      Supplier<List<Pod>> pods, BooleanSupplier wantsRoom, LongSupplier freeBytes) {
    missed.values().removeIf(at -> timers.elapsed().minus(at).compareTo(BETWEEN_QUESTIONS) > 0);
    List<String> removed = new ArrayList<>();
    List<String> kept = new ArrayList<>();
    Set<String> named = named(pods.get());
    List<Cri.Image> unused = new ArrayList<>(runtime.unusedImages());
    unused.removeIf(image -> named.contains(image.getId()));
    Map<String, Duration> lastUses =
        unused.stream()
            .collect(
                Collectors.toMap(
                    Cri.Image::getId, image -> puller.lastUse(image).orElse(Duration.ZERO)));
    unused.sort(Comparator.comparing(image -> lastUses.getOrDefault(image.getId(), Duration.ZERO)));
    for (Cri.Image image : unused) {
      if (!wantsRoom.getAsBoolean()) {
        break;
      } else if (isFresh(image)) {
        continue;
      }
      boolean hasRoom =
          image.getRepoTagsList().isEmpty()
              || freeBytes.getAsLong() / ROOM_FOR_A_PULL > image.getSize();
      if (!hasRoom || !canBePulledAgain(image)) {
        kept.add(name(image));
      } else if (!isFresh(image)) { // a pod may have come while the registry was asked
        runtime.removeImage(image.getId());
        puller.forget(image);
        removed.add(name(image));
      }
    }
    return new Outcome(removed, kept);
  }

  /// The ids of the images that pods may still start containers from.
  private Set<String> named(List<Pod> pods) {
    Set<String> ids = new HashSet<>();
    for (String name :
        pods.stream()
            .filter(pod -> !PodFacts.isFinished(pod))
            .flatMap(pod -> Member.allOf(pod).stream())
            .map(member -> member.spec().image())
            .distinct()
            .toList()) {
      try {
        runtime.findImage(name).ifPresent(image -> ids.add(image.getId()));
      } catch (RuntimeFailure e) {
        if (e.isUnavailable()
            || e.isTimeout()) { // otherwise the name is malformed, and means no image
          throw e;
        }
      }
    }
    return ids;
  }

  private boolean isFresh(Cri.Image image) {
    return puller
        .lastUse(image)
        .filter(at -> timers.elapsed().minus(at).compareTo(FRESH) < 0)
        .isPresent();
  }

  private boolean canBePulledAgain(Cri.Image image) {
    List<String> digests = image.getRepoDigestsList();
    // A tag with no digest beside it was imported or made here, and a pull might replace it.
    boolean wasPulled =
        !digests.isEmpty()
            && image.getRepoTagsList().stream()
                .allMatch(
                    tag ->
                        digests.stream()
                            .anyMatch(
                                digest ->
                                    digest.startsWith(tag.replaceFirst(":[^:/]*$", "") + "@")));
    if (!wasPulled || missed.containsKey(image.getId())) {
      return false;
    }
    try {
      digests.forEach(digest -> puller.pullAgain(image, digest));
      image.getRepoTagsList().forEach(tag -> puller.pullAgain(image, tag));
      return true;
    } catch (RuntimeFailure _) {
      missed.put(image.getId(), timers.elapsed());
      return false;
    }
  }

  private static String name(Cri.Image image) {
    return Stream.concat(image.getRepoTagsList().stream(), image.getRepoDigestsList().stream())
        .findFirst()
        .orElse(image.getId());
  }
}
