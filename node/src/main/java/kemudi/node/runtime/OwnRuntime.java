package kemudi.node.runtime;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import kemudi.model.json.Json;
import kemudi.model.json.JsonWriter;

/// Our own containerd, configured for this machine.
///
/// @param registryHosts the folder of `hosts.toml` files
public record OwnRuntime(
    Containerd containerd, Path cniConfigs, Path cniPlugins, Path registryHosts)
    implements RuntimeMonitor.Keeper {
  private static final int CAP_SYS_RESOURCE = 24;

  /// The kernel refuses these as the upper layer of an overlay.
  private static final Set<String> NO_OVERLAY =
      Set.of("overlay", "ecryptfs", "nfs", "nfs4", "fuseblk");

  /// What differs between machines.
  ///
  /// @param mayLowerOomScore root lacks the capability in many containers and small VMs
  record Traits(boolean systemd, boolean mayLowerOomScore, String snapshotter) {}

  @Override
  public Path socket() {
    return containerd.socket();
  }

  @Override
  public void launch() {
    SandboxFilter.provide(containerd);
    containerd.launch(configuration(traits()));
  }

  @Override
  public Optional<Path> sandboxFilter() {
    return Optional.of(SandboxFilter.file(containerd));
  }

  @Override
  public void furnish(ContainerRuntime runtime) {
    if (runtime.findImage(SandboxImage.NAME).isEmpty()) {
      SandboxImage.provide(runtime, containerd, traits().snapshotter());
    }
  }

  @Override
  public void afterCommand(String containerId, String processId) throws InterruptedException {
    new UnreadInput(containerd, containerId, processId).discard();
  }

  @Override
  public String advice() {
    return "Its log is " + containerd.log() + ".";
  }

  private Traits traits() {
    long capabilities =
        Processes.status(ProcessHandle.current(), "CapEff")
            .map(hex -> Long.parseUnsignedLong(hex, 16))
            .orElse(0L);
    String fileSystem =
        MountTable.read().holding(containerd.root()).map(MountTable.Entry::type).orElse("");
    return new Traits(
        Cgroups.systemdRuns(),
        (capabilities >> CAP_SYS_RESOURCE & 1) == 1,
        NO_OVERLAY.contains(fileSystem) ? "native" : "overlayfs");
  }

  /// Version 2 of the format is the one that containerd 1.6, 1.7 and 2.x all read, and each ignores
  /// the plugins that it lacks. `opt` and NRI are off because they write outside our folders.
  String configuration(Traits traits) {
    return """
        # Written by kemudi at each start.
        version = 2
        root = %s
        state = %s
        disabled_plugins = [
          "io.containerd.internal.v1.opt",
          "io.containerd.snapshotter.v1.aufs",
          "io.containerd.snapshotter.v1.btrfs",
          "io.containerd.snapshotter.v1.devmapper",
          "io.containerd.snapshotter.v1.zfs",
        ]

        [grpc]
        address = %s

        [debug]
        level = "warn"

        [plugins."io.containerd.nri.v1.nri"]
        disable = true

        [plugins."io.containerd.grpc.v1.cri"]
        sandbox_image = %s
        restrict_oom_score_adj = %s
        stream_server_address = "127.0.0.1"
        stream_server_port = "0"
        netns_mounts_under_state_dir = true
        enable_unprivileged_ports = true
        enable_unprivileged_icmp = true

        [plugins."io.containerd.grpc.v1.cri".cni]
        conf_dir = %s
        bin_dir = %s

        [plugins."io.containerd.grpc.v1.cri".registry]
        config_path = %s

        [plugins."io.containerd.grpc.v1.cri".containerd]
        snapshotter = %s

        [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
        runtime_type = "io.containerd.runc.v2"

        [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
        Root = %s
        SystemdCgroup = %s
        """
        .formatted(
            quoted(containerd.root()),
            quoted(containerd.state()),
            quoted(containerd.socket()),
            quoted(SandboxImage.NAME),
            !traits.mayLowerOomScore(),
            quoted(cniConfigs),
            quoted(cniPlugins),
            quoted(registryHosts),
            quoted(traits.snapshotter()),
            quoted(containerd.state().resolve("runc")),
            traits.systemd());
  }

  /// A JSON string is also a TOML string.
  private static String quoted(Object value) {
    return JsonWriter.text(Json.of(value.toString()));
  }
}
