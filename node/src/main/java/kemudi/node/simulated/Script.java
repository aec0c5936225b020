package kemudi.node.simulated;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiPredicate;
import kemudi.model.api.core.Pod;
import kemudi.node.pods.plan.Member;

/// What the containers and images of simulated nodes have been told to do.
final class Script {
  private record Rule(BiPredicate<Pod, Member> applies, Conduct conduct) {}

  private final List<Rule> newestFirst = new CopyOnWriteArrayList<>();
  private final Set<String> missingImages = ConcurrentHashMap.newKeySet();

  void add(BiPredicate<Pod, Member> applies, Conduct conduct) {
    newestFirst.addFirst(new Rule(applies, conduct));
  }

  void lose(String image) {
    missingImages.add(image);
  }

  /// `image` may have gained the tag that the pod left out.
  boolean isMissing(String image) {
    return missingImages.contains(image)
        || missingImages.contains(image.replaceFirst(":latest$", ""));
  }

  void clear() {
    newestFirst.clear();
    missingImages.clear();
  }

  Conduct conductOf(Pod pod, Member member) {
    return newestFirst.stream()
        .filter(rule -> rule.applies().test(pod, member))
        .map(Rule::conduct)
        .findFirst()
        .orElseGet(() -> isMeantToEnd(pod, member) ? Conduct.SUCCEEDS : Conduct.RUNS);
  }

  private static boolean isMeantToEnd(Pod pod, Member member) {
    return member.role() == Member.Role.INIT
        || (member.role() == Member.Role.MAIN
            && pod.controller().filter(owner -> owner.kind().equals("Job")).isPresent());
  }
}
