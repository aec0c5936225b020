package kemudi.server.kinds.pod;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.NodeSelectorTerm;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Toleration;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.server.kinds.pod.spec.PodAnnotations;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks what a plain update may change in a Pod, which is very little.
final class PodUpdates {
  private static final String MUTABLE =
      "`spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,"
          + "`spec.tolerations` (only additions to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)";

  private PodUpdates() {}

  static void validate(Pod pod, Pod old, FieldErrors errors) {
    annotations(pod, old, errors);
    PodSpec spec = pod.spec();
    PodSpec before = old.spec();
    FieldErrors at = errors.at("spec");
    if (!sameCount(spec.containers(), before.containers(), at.at("containers"))
        || !sameCount(spec.initContainers(), before.initContainers(), at.at("initContainers"))
        || !deadline(
            spec.activeDeadlineSeconds(),
            before.activeDeadlineSeconds(),
            at.at("activeDeadlineSeconds"))) {
      return;
    }
    if (!timeless(spec.tolerations()).containsAll(timeless(before.tolerations()))) {
      at.at("tolerations")
          .forbidden("existing toleration can not be modified except its tolerationSeconds");
    }
    at.at("schedulingGates")
        .each(
            spec.schedulingGates(),
            (gate, place) -> {
              if (!before.schedulingGates().contains(gate)) {
                place
                    .at("name")
                    .forbidden(
                        "only deletion is allowed, but found new scheduling gate '"
                            + gate.name()
                            + "'");
              }
            });
    boolean gated = !before.schedulingGates().isEmpty();
    if (gated) {
      narrowsPlacement(spec, before, at);
    }
    List<String> changed =
        differences(frozen(spec, gated).json(), frozen(before, gated).json(), "spec");
    if (!changed.isEmpty()) {
      at.forbidden(
          "pod updates may not change fields other than "
              + MUTABLE
              + "\nThis update changes "
              + String.join(", ", changed)
              + ". To change that, edit the Deployment or other workload that made the pod, or delete the pod and create it again.");
    }
  }

  /// These annotations decide how a pod runs, so they are as fixed as its spec.
  static void annotations(Pod pod, Pod old, FieldErrors errors) {
    Set<String> keys = new TreeSet<>(pod.annotations().keySet());
    keys.addAll(old.annotations().keySet());
    for (String key : keys) {
      boolean mirror = key.equals(PodAnnotations.MIRROR);
      if ((mirror || key.startsWith(PodAnnotations.APP_ARMOR))
          && !Objects.equals(pod.annotations().get(key), old.annotations().get(key))) {
        errors
            .at("metadata", "annotations")
            .key(key)
            .forbidden(
                (old.annotations().containsKey(key) ? "may not remove or update " : "may not add ")
                    + (mirror ? "mirror pod annotation" : "AppArmor annotations"));
      }
    }
  }

  private static boolean sameCount(
      List<Container> containers, List<Container> old, FieldErrors errors) {
    if (containers.size() != old.size()) {
      errors.forbidden("pod updates may not add or remove containers");
    }
    return containers.size() == old.size();
  }

  private static boolean deadline(@Nullable Long seconds, @Nullable Long old, FieldErrors errors) {
    if (seconds == null) {
      errors.require(old == null, null, "must not update from a positive integer to nil value");
      return true;
    }
    return errors.requireInRange(seconds, 0, Integer.MAX_VALUE)
        && errors.require(
            old == null || seconds <= old, seconds, "must be less than or equal to previous value");
  }

  private static Set<Toleration> timeless(List<Toleration> tolerations) {
    return tolerations.stream()
        .map(each -> each.withTolerationSeconds(null))
        .collect(Collectors.toSet());
  }

  /// While a pod is gated, whoever holds the gate may narrow the choice of its nodes.
  private static void narrowsPlacement(PodSpec spec, PodSpec old, FieldErrors errors) {
    errors
        .at("nodeSelector")
        .require(
            spec.nodeSelector().entrySet().containsAll(old.nodeSelector().entrySet()),
            spec.nodeSelector(),
            "only additions to spec.nodeSelector are allowed (no mutations or deletions)");
    List<NodeSelectorTerm> terms = requiredTerms(spec);
    List<NodeSelectorTerm> oldTerms = requiredTerms(old);
    FieldErrors at =
        errors.at(
            "affinity",
            "nodeAffinity",
            "requiredDuringSchedulingIgnoredDuringExecution",
            "nodeSelectorTerms");
    if (oldTerms.isEmpty()
        || !at.require(
            terms.size() == oldTerms.size(),
            terms,
            "no additions/deletions to non-empty NodeSelectorTerms list are allowed")) {
      return;
    }
    for (int i = 0; i < terms.size(); i++) {
      NodeSelectorTerm term = terms.get(i);
      NodeSelectorTerm oldTerm = oldTerms.get(i);
      at.index(i)
          .require(
              !oldTerm.json().isEmpty() || term.json().isEmpty(),
              term,
              "only additions are allowed (no mutations or deletions)");
      at.index(i)
          .require(
              startsWith(term.matchExpressions(), oldTerm.matchExpressions())
                  && startsWith(term.matchFields(), oldTerm.matchFields()),
              term,
              "only additions are allowed (no mutations or deletions)");
    }
  }

  private static List<NodeSelectorTerm> requiredTerms(PodSpec spec) {
    return spec.affinityOrEmpty()
        .nodeAffinityOrEmpty()
        .requiredDuringSchedulingIgnoredDuringExecutionOrEmpty()
        .nodeSelectorTerms();
  }

  private static <T> boolean startsWith(List<T> list, List<T> prefix) {
    return list.size() >= prefix.size() && list.subList(0, prefix.size()).equals(prefix);
  }

  /// A spec without the fields that may change.
  private static PodSpec frozen(PodSpec spec, boolean gated) {
    PodSpec rest =
        spec.editEachOfContainers(each -> each.withImage(""))
            .editEachOfInitContainers(each -> each.withImage(""))
            .withActiveDeadlineSeconds(null)
            .withTolerations(List.of())
            .withSchedulingGates(List.of());
    return gated
        ? rest.withNodeSelector(Map.of()).editAffinity(affinity -> affinity.withNodeAffinity(null))
        : rest;
  }

  /// The paths at which two trees differ.
  private static List<String> differences(@Nullable Json value, @Nullable Json old, String path) {
    if (Objects.equals(value, old)) {
      return List.of();
    }
    if (value instanceof JsonObject object && old instanceof JsonObject before) {
      return Stream.concat(object.keys().stream(), before.keys().stream())
          .distinct()
          .flatMap(key -> differences(object.get(key), before.get(key), path + "." + key).stream())
          .toList();
    }
    if (value instanceof JsonArray array
        && old instanceof JsonArray before
        && array.size() == before.size()) {
      return IntStream.range(0, array.size())
          .boxed()
          .flatMap(i -> differences(array.get(i), before.get(i), path + "[" + i + "]").stream())
          .toList();
    }
    return List.of(path);
  }
}
