package kemudi.node.network.nat;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kemudi.model.object.ObjectKey;

/// The translations that each owner has, kept to learn which frontends a commit changed.
public final class Served {
  private final Map<ObjectKey, List<Translation>> byOwner = new HashMap<>();
  private final Map<Frontend, List<Backend>> changed = new HashMap<>();

  /// Replaces an owner's translations.
  public void replace(ObjectKey owner, List<Translation> now) {
    List<Translation> before =
        requireNonNullElse(
            now.isEmpty() ? byOwner.remove(owner) : byOwner.put(owner, now), List.of());
    before.stream()
        .filter(old -> !now.contains(old))
        .forEach(old -> changed.putIfAbsent(old.frontend(), List.of()));
    now.stream().filter(fresh -> !before.contains(fresh)).forEach(this::note);
  }

  /// Has the flows checked of what changed, or of everything if the whole table was `rewritten`.
  public void settle(boolean rewritten, StaleFlows flows) {
    if (rewritten) {
      byOwner.values().forEach(translations -> translations.forEach(this::note));
    }
    changed.forEach(flows::check);
    changed.clear();
  }

  private void note(Translation translation) {
    changed.put(translation.frontend(), translation.allBackends());
  }
}
