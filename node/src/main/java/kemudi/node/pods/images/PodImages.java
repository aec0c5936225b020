package kemudi.node.pods.images;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.api.core.LocalObjectReference;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Next;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Backoff;
import kemudi.model.lifecycle.Threads;
import kemudi.model.lifecycle.Timers;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.pods.plan.Waiting;
import kemudi.node.pods.sources.Sources;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.RuntimeFailure;

/// The images of one pod's containers.
public final class PodImages {
  private static final Backoff RETRY = new Backoff(Duration.ofSeconds(10), Duration.ofMinutes(5));

  /// How long a failure shows as itself before it shows as a back-off.
  private static final Duration FRESH = Duration.ofSeconds(3);

  /// Whether a container can be created now.
  public sealed interface Outcome {}

  public record Ready(Cri.Image image) implements Outcome {}

  /// A pull is under way, and the pod is woken when it ends; or `next` says when to ask again.
  public record NotYet(Optional<Waiting> why, Next next) implements Outcome {}

  private record Failure(Waiting why, int count, Duration at) {}

  /// One container's dealings with one image name.
  private record Key(String container, String image) {}

  private final Puller puller;
  private final EventRecorder events;
  private final Timers timers;
  private final Threads threads;
  private final Runnable wake;
  private final Set<Key> pulling = new HashSet<>();
  private final Map<Key, Cri.Image> pulled = new HashMap<>();
  private final Map<Key, Failure> failures = new HashMap<>();

  public PodImages(
      Puller puller, EventRecorder events, Timers timers, Threads threads, Runnable wake) {
    this.puller = puller;
    this.events = events;
    this.timers = timers;
    this.threads = threads;
    this.wake = wake;
  }

  public synchronized Outcome ensure(Pod pod, Member member, Sources sources) {
    Key key = new Key(member.name(), member.spec().image());
    String policy = member.spec().imagePullPolicy();
    ObjectReference about = member.reference(pod);
    Cri.Image fresh = pulled.get(key);
    if (fresh != null) {
      return new Ready(fresh);
    }
    if (!pulling.contains(key)) {
      Optional<Cri.Image> present =
          policy.equals("Always") ? Optional.empty() : puller.find(key.image());
      if (present.isPresent()) {
        events.normal(
            about,
            "Pulled",
            "Container image \"%s\" already present on machine".formatted(key.image()));
        return new Ready(present.get());
      }
      if (policy.equals("Never")) {
        throw new Refusal(
            "ErrImageNeverPull",
            "Container image \"%s\" is not present with pull policy of Never"
                .formatted(key.image()));
      }
      Optional<Outcome> held =
          Optional.ofNullable(failures.get(key)).flatMap(failure -> holdBack(key, failure, about));
      if (held.isPresent()) {
        return held.get();
      }
      List<Cri.Login> logins = logins(pod, key.image(), sources);
      pulling.add(key);
      threads.start(() -> pull(key, logins, policy.equals("Always"), about));
    }
    return new NotYet(
        Optional.ofNullable(failures.get(key)).map(failure -> backingOff(key, failure)), Next.DONE);
  }

  /// Says that a pull has been used, so that the container's next start follows its policy anew.
  public synchronized void used(Member member) {
    pulled.remove(new Key(member.name(), member.spec().image()));
  }

  private Optional<Outcome> holdBack(Key key, Failure failure, ObjectReference about) {
    Duration since = timers.elapsed().minus(failure.at());
    Duration left = RETRY.after(failure.count()).minus(since);
    if (since.compareTo(FRESH) < 0) {
      return Optional.of(new NotYet(Optional.of(failure.why()), Next.after(FRESH.minus(since))));
    }
    if (!left.isPositive()) {
      return Optional.empty();
    }
    events.normal(about, "BackOff", "Back-off pulling image \"%s\"".formatted(key.image()));
    return Optional.of(new NotYet(Optional.of(backingOff(key, failure)), Next.after(left)));
  }

  private static Waiting backingOff(Key key, Failure failure) {
    Waiting why = failure.why();
    return why.reason().equals("ErrImagePull")
        ? new Waiting(
            "ImagePullBackOff",
            "Back-off pulling image \"%s\": ErrImagePull: %s".formatted(key.image(), why.message()))
        : why;
  }

  private List<Cri.Login> logins(Pod pod, String image, Sources sources) {
    List<Cri.Login> logins = new ArrayList<>();
    List<String> unusable = new ArrayList<>();
    for (LocalObjectReference secret : pod.spec().imagePullSecrets()) {
      try {
        if (!secret.name().isEmpty()) {
          sources
              .secret(secret.name())
              .ifPresentOrElse(
                  data -> logins.addAll(Logins.of(data, image)), () -> unusable.add(secret.name()));
        }
      } catch (ApiException | MalformedException | IllegalArgumentException _) {
        unusable.add(secret.name());
      }
    }
    if (!unusable.isEmpty()) {
      events.warning(
          pod.reference(),
          "FailedToRetrieveImagePullSecret",
          "Unable to retrieve some image pull secrets (%s); attempting to pull the image may not succeed."
              .formatted(String.join(", ", unusable)));
    }
    return logins;
  }

  private void pull(Key key, List<Cri.Login> logins, boolean evenIfPresent, ObjectReference about)
      throws InterruptedException {
    events.normal(about, "Pulling", "Pulling image \"%s\"".formatted(key.image()));
    Duration start = timers.elapsed();
    try {
      Cri.Image image = puller.pull(key.image(), logins, evenIfPresent);
      events.normal(
          about,
          "Pulled",
          "Successfully pulled image \"%s\" in %dms. Image size: %d bytes."
              .formatted(key.image(), timers.elapsed().minus(start).toMillis(), image.getSize()));
      succeeded(key, image);
    } catch (RuntimeFailure | Refusal e) {
      String message = requireNonNull(e.getMessage());
      Waiting why =
          new Waiting(
              message.contains("invalid reference format") ? "InvalidImageName" : "ErrImagePull",
              message);
      events.warning(
          about, "Failed", "Failed to pull image \"%s\": %s".formatted(key.image(), message));
      failed(key, why);
    }
    wake.run();
  }

  private synchronized void succeeded(Key key, Cri.Image image) {
    pulling.remove(key);
    failures.remove(key);
    pulled.put(key, image);
  }

  private synchronized void failed(Key key, Waiting why) {
    pulling.remove(key);
    Failure earlier = failures.get(key);
    failures.put(
        key, new Failure(why, earlier == null ? 1 : earlier.count() + 1, timers.elapsed()));
  }
}
