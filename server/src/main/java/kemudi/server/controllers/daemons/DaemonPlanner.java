package kemudi.server.controllers.daemons;

import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.DaemonSetStatus;
import kemudi.model.api.apps.RollingUpdateDaemonSet;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Next;
import kemudi.model.value.IntOrString;
import kemudi.model.workload.PodFacts;
import kemudi.server.controllers.ownership.Readiness;
import org.jspecify.annotations.Nullable;

/// Decides one pass over a DaemonSet.
final class DaemonPlanner {
  /// A node that refuses a pod at once is not offered the next one sooner than this.
  private static final Duration SHORTEST_LIFE = Duration.ofSeconds(15);

  private static final Comparator<Pod> MOST_SETTLED_FIRST =
      Comparator.comparing((Pod pod) -> pod.spec().nodeName().isEmpty())
          .thenComparing(pod -> pod.metadata().creationTimestampOr(Instant.MAX))
          .thenComparing(Pod::name);

  record Plan(DaemonSetStatus status, List<Pod> delete, List<Pod> create, Next next) {}

  /// A node that should have a pod, and its pods that stay for now, the most settled first.
  private record Post(String node, List<Pod> pods) {}

  private final DaemonSet set;
  private final String hash;
  private final Pod template;
  private final Readiness readiness;
  private final List<Pod> delete = new ArrayList<>();
  private final List<Pod> create = new ArrayList<>();
  private Next next = Next.DONE;

  private DaemonPlanner(DaemonSet set, String hash, Instant now) {
    this.set = set;
    this.hash = hash;
    template = DaemonPods.of(set, hash);
    readiness = new Readiness(set.spec().minReadySeconds(), now);
  }

  /// `hash` is that of the latest revision.
  static Plan plan(DaemonSet set, String hash, List<Node> nodes, List<Pod> pods, Instant now) {
    return new DaemonPlanner(set, hash, now).plan(nodes, pods);
  }

  private Plan plan(List<Node> nodes, List<Pod> pods) {
    Map<String, List<Pod>> byNode =
        new HashMap<>(
            pods.stream()
                .sorted(MOST_SETTLED_FIRST)
                .collect(Collectors.groupingBy(DaemonPods::nodeOf)));
    boolean rolls = set.spec().updateStrategy().type().equals("RollingUpdate");
    RollingUpdateDaemonSet limits = set.spec().updateStrategy().rollingUpdateOrEmpty();
    boolean surges = rolls && scaled(limits.maxSurge(), 1) > 0;
    List<Post> posts = new ArrayList<>();
    int misscheduled = 0;
    for (Node node : nodes.stream().sorted(Comparator.comparing(Node::name)).toList()) {
      List<Pod> present = Objects.requireNonNullElse(byNode.remove(node.name()), List.of());
      if (DaemonPods.mayStart(template.spec(), node)) {
        posts.add(new Post(node.name(), tidy(present, surges)));
        if (present.isEmpty()) {
          create.add(DaemonPods.pinned(template, node.name()));
        }
      } else if (!present.isEmpty()) {
        misscheduled++;
        if (DaemonPods.mayStay(template.spec(), node)) {
          tidy(present, surges);
        } else {
          present.stream().filter(pod -> !pod.isDeleting()).forEach(delete::add);
        }
      }
    }
    // What was bound to a node that is gone is removed with the node's other pods.
    byNode.values().stream()
        .flatMap(List::stream)
        .filter(pod -> pod.spec().nodeName().isEmpty() && !pod.isDeleting())
        .forEach(delete::add);
    if (surges) {
      surge(posts, scaled(limits.maxSurge(), posts.size()));
    } else if (rolls) {
      replace(posts, Math.max(1, scaled(limits.maxUnavailable(), posts.size())));
    }
    return new Plan(
        status(posts).withNumberMisscheduled(misscheduled),
        delete,
        create,
        next.orSooner(readiness.next(pods)));
  }

  private static int scaled(@Nullable IntOrString limit, int nodes) {
    return limit == null ? 0 : limit.scaled(nodes, RoundingMode.UP);
  }

  /// Deletes a node's ended and duplicate pods, and returns those that run on.
  private List<Pod> tidy(List<Pod> present, boolean surges) {
    List<Pod> kept = new ArrayList<>();
    for (Pod pod : present.stream().filter(each -> !each.isDeleting()).toList()) {
      if (PodFacts.isFinished(pod)) {
        Duration left =
            Duration.between(
                readiness.now(),
                pod.metadata().creationTimestampOr(Instant.EPOCH).plus(SHORTEST_LIFE));
        if (left.isPositive()) {
          next = next.orSooner(Next.after(left));
        } else {
          delete.add(pod);
        }
      } else if (kept.stream().anyMatch(other -> !surges || isCurrent(other) == isCurrent(pod))) {
        delete.add(pod);
      } else {
        kept.add(pod);
      }
    }
    return kept;
  }

  /// Old pods that serve nothing go at once, and the others as far as the limit allows.
  private void replace(List<Post> posts, int mostUnavailable) {
    long room =
        mostUnavailable
            - posts.stream()
                .filter(post -> post.pods().stream().noneMatch(readiness::isAvailable))
                .count();
    for (Pod old :
        posts.stream()
            .flatMap(post -> post.pods().stream())
            .filter(pod -> !isCurrent(pod))
            .toList()) {
      if (!readiness.isAvailable(old)) {
        delete.add(old);
      } else if (room > 0) {
        delete.add(old);
        room--;
      }
    }
  }

  /// A new pod starts beside the old one, which goes once the new one is available.
  private void surge(List<Post> posts, int mostDoubled) {
    long room = mostDoubled - posts.stream().filter(post -> post.pods().size() > 1).count();
    for (Post post : posts) {
      Optional<Pod> fresh = post.pods().stream().filter(this::isCurrent).findFirst();
      for (Pod old : post.pods().stream().filter(pod -> !isCurrent(pod)).toList()) {
        if (fresh.isPresent()) {
          if (readiness.isAvailable(fresh.get()) || !PodFacts.isReady(old)) {
            delete.add(old);
          }
        } else if (!readiness.isAvailable(old) || room > 0) {
          create.add(DaemonPods.pinned(template, post.node()));
          room--;
        }
      }
    }
  }

  private boolean isCurrent(Pod pod) {
    return hash.equals(pod.labels().get(DaemonPods.HASH));
  }

  private DaemonSetStatus status(List<Post> posts) {
    List<Pod> first = posts.stream().flatMap(post -> post.pods().stream().limit(1)).toList();
    int available = (int) first.stream().filter(readiness::isAvailable).count();
    return set.status()
        .withObservedGeneration(set.metadata().generation())
        .withDesiredNumberScheduled(posts.size())
        .withCurrentNumberScheduled(first.size())
        .withUpdatedNumberScheduled((int) first.stream().filter(this::isCurrent).count())
        .withNumberReady((int) first.stream().filter(PodFacts::isReady).count())
        .withNumberAvailable(available)
        .withNumberUnavailable(posts.size() - available);
  }
}
