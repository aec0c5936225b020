package kemudi.node.runtime;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// What the runtime has of one pod, newest first.
public record Observed(List<Sandbox> sandboxes, List<Instance> instances) {
  public static final Observed NOTHING = new Observed(List.of(), List.of());

  public Observed {
    sandboxes =
        sandboxes.stream().sorted(Comparator.comparingInt(Sandbox::attempt).reversed()).toList();
    instances =
        instances.stream().sorted(Comparator.comparingInt(Instance::attempt).reversed()).toList();
  }

  /// The newest sandbox, if it works.
  public Optional<Sandbox> readySandbox() {
    return sandboxes.stream().findFirst().filter(Sandbox::ready);
  }

  /// The runs of one container that were started, or failed to.
  public List<Instance> runs(String container) {
    return instances.stream()
        .filter(each -> each.name().equals(container) && each.state() != Instance.State.CREATED)
        .toList();
  }

  public Optional<Instance> latest(String container) {
    return runs(container).stream().findFirst();
  }

  public List<Instance> alive() {
    return instances.stream().filter(Instance::mayBeRunning).toList();
  }
}
