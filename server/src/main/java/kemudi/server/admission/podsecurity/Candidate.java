package kemudi.server.admission.podsecurity;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.SecurityContext;

/// A pod, or a workload's template of one, as the controls look at it.
///
/// @param release the minor version of Kubernetes whose standard applies
record Candidate(Map<String, String> annotations, PodSpec spec, int release) {
  Stream<Container> containers() {
    return Stream.of(
            spec.initContainers().stream(),
            spec.containers().stream(),
            spec.ephemeralContainers().stream().map(each -> new Container(each.json())))
        .flatMap(each -> each);
  }

  /// The containers in which something wrong is found.
  Culprits blameContainers(Function<Container, Stream<String>> wrong) {
    return blame(List.of(), wrong);
  }

  /// The containers whose security context is wrong.
  Culprits blameContexts(Predicate<SecurityContext> wrong) {
    return blameContainers(
        each -> wrong.test(each.securityContextOrEmpty()) ? Stream.of("") : Stream.empty());
  }

  /// Judges a field that the pod's security context and each container's have alike.
  Culprits blameBoth(Function<SecurityContext, Stream<String>> wrong) {
    return blame(
        wrong.apply(shared()).toList(), each -> wrong.apply(each.securityContextOrEmpty()));
  }

  /// The pod's security context, for the fields that a container's has too.
  SecurityContext shared() {
    return new SecurityContext(spec.securityContextOrEmpty().json());
  }

  private Culprits blame(List<String> ofPod, Function<Container, Stream<String>> wrong) {
    SortedSet<String> values = new TreeSet<>(ofPod);
    List<String> names = new ArrayList<>();
    for (Container container : containers().toList()) {
      List<String> found = wrong.apply(container).toList();
      if (!found.isEmpty()) {
        names.add(container.name());
        values.addAll(found);
      }
    }
    return new Culprits(!ofPod.isEmpty(), names, values);
  }

  /// Those of the names that had been allowed by this release.
  boolean allows(Map<String, Integer> allowedSince, String name) {
    return allowedSince.getOrDefault(name, Integer.MAX_VALUE) <= release;
  }
}
