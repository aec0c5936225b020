package kemudi.node.runtime;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// What pods need of a container runtime. Every call blocks, and fails with a [RuntimeFailure].
public interface ContainerRuntime {
  /// What the runtime has of one pod.
  Observed observe(String podUid);

  /// For each pod that the runtime has anything of, a value that changes when its state does.
  Map<String, Set<String>> survey();

  /// Returns the sandbox's id once its network is up.
  String runSandbox(Cri.SandboxConfig config, String handler);

  /// Kills what is left in a sandbox and gives its address back. Safe to repeat.
  void stopSandbox(String id);

  void removeSandbox(String id);

  String createContainer(String sandboxId, Cri.ContainerConfig config, Cri.SandboxConfig sandbox);

  void startContainer(String id);

  /// Signals a container, kills it once the grace has passed, and returns when it has ended.
  void stopContainer(String id, Duration grace);

  void removeContainer(String id);

  /// Changes the limits of a running container.
  void resizeContainer(String id, Cri.Resources resources);

  /// By container id, what each has written to its own file system, as last measured.
  Map<String, Footprint> layers();

  /// Has the runtime open a container's log anew, after it was renamed.
  void reopenLog(String id);

  /// Runs a command in a container. A zero timeout sets no limit.
  Cri.ExecSyncResponse exec(String id, List<String> command, Duration timeout);

  Optional<Cri.Image> findImage(String name);

  /// Returns the id of the image that the name now stands for.
  String pullImage(String name, Optional<Cri.Login> login);

  /// Removes an image under all of its names, if it is there. Containers that use it go on.
  void removeImage(String name);

  /// The images that no container uses, ended ones included, and that the runtime does not need.
  List<Cri.Image> unusedImages();
}
