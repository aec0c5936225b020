package kemudi.server.scheduler.decide;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.core.Pod;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Requirement;
import kemudi.model.selector.Selector;
import kemudi.model.storage.Claims;

/// Something about a pod by which the decision for another pod may have to find it.
sealed interface Mark {
  record Labelled(String namespace, String key, String value) implements Mark {}

  record Controlled(String controllerUid) implements Mark {}

  record Claiming(ObjectKey claim) implements Mark {}

  /// It has affinity or anti-affinity to pods that can only be among those with this label.
  record Minding(Labelled label) implements Mark {}

  /// It has affinity or anti-affinity to pods that no one label and namespace narrow down.
  record MindingAny() implements Mark {}

  static Set<Mark> allOf(Host host) {
    Set<Mark> marks = new HashSet<>();
    for (Tenant tenant : host.tenants()) {
      marks.addAll(labelsOf(tenant.pod()));
      Claims.usedBy(tenant.pod()).forEach(claim -> marks.add(new Claiming(claim)));
    }
    host.replicas().keySet().forEach(uid -> marks.add(new Controlled(uid)));
    for (Tenant tenant : host.opinionated()) {
      for (PodTerms.Term term : tenant.terms().all()) {
        term.requiredLabels().stream()
            .findFirst()
            .ifPresentOrElse(
                labels -> labels.forEach(label -> marks.add(new Minding(label))),
                () -> marks.add(new MindingAny()));
      }
    }
    return marks;
  }

  static List<Labelled> labelsOf(Pod pod) {
    return pod.labels().entrySet().stream()
        .map(label -> new Labelled(pod.namespace(), label.getKey(), label.getValue()))
        .toList();
  }

  /// Sets of labels, each so that whatever a selector matches in these namespaces has one of the
  /// set.
  static List<List<Labelled>> requiredBy(Selector selector, Set<String> namespaces) {
    return selector.requirements().stream()
        .filter(requirement -> requirement.operator() == Requirement.Operator.IN)
        .map(
            requirement ->
                namespaces.stream()
                    .flatMap(
                        namespace ->
                            requirement.values().stream()
                                .map(value -> new Labelled(namespace, requirement.key(), value)))
                    .toList())
        .toList();
  }
}
