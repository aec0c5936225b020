package kemudi.server.kinds.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import kemudi.model.api.core.VolumeNodeAffinity;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.server.kinds.pod.spec.PodSpecWarnings;

/// The node labels that have newer names, as storage objects select them.
final class TopologyLabels {
  private static final Map<String, String> SUCCESSORS =
      Map.of(
          "beta.kubernetes.io/arch", "kubernetes.io/arch",
          "beta.kubernetes.io/os", "kubernetes.io/os",
          "beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type",
          "failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region",
          "failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone");

  private TopologyLabels() {}

  /// Moving to the newer names is the one change that a volume's affinity allows.
  static VolumeNodeAffinity modernized(VolumeNodeAffinity affinity) {
    return affinity.editRequired(
        selector ->
            selector.editEachOfNodeSelectorTerms(
                term ->
                    term.editEachOfMatchExpressions(
                        each -> each.withKey(SUCCESSORS.getOrDefault(each.key(), each.key())))));
  }

  /// Takes a list of requirements, each of which has a `key`, and its path.
  static List<String> warnings(
      JsonArray requirements, String path, BiFunction<String, String, String> wording) {
    List<String> warnings = new ArrayList<>();
    List<JsonObject> all = requirements.objects();
    for (int i = 0; i < all.size(); i++) {
      String place = path + "[" + i + "].key: ";
      String key = all.get(i).string("key");
      PodSpecWarnings.deprecation(key)
          .ifPresent(why -> warnings.add(place + wording.apply(key, why)));
    }
    return warnings;
  }
}
