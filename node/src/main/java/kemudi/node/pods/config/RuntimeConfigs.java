package kemudi.node.pods.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.node.pods.plan.Notes;
import kemudi.node.pods.plan.Step;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.Labels;

/// Puts together what the runtime is told of one pod's sandbox and containers.
public record RuntimeConfigs(Pod pod, PodNames names, Allowances allowances) {

  /// What had to be fetched or made before a container's settings could be put together.
  ///
  /// @param logPath relative to the sandbox's log folder
  /// @param target the id of the container that an ephemeral one is to look into
  public record Provisions(
      Cri.Image image,
      Map<String, String> variables,
      List<Cri.Mount> mounts,
      String logPath,
      Optional<String> target) {}

  public Cri.SandboxConfig sandbox(
      int attempt,
      String cgroupParent,
      Path logFolder,
      String machineResolvConf,
      Optional<Path> filter) {
    var linux =
        Cri.SandboxConfig.Linux.newBuilder()
            .setCgroupParent(cgroupParent)
            .setSecurity(new Confinement(pod).ofSandbox(filter));
    pod.spec()
        .securityContextOrEmpty()
        .sysctls()
        .forEach(sysctl -> linux.putSysctls(Unsupported.dotted(sysctl.name()), sysctl.value()));
    return Cri.SandboxConfig.newBuilder()
        .setMetadata(
            Cri.SandboxMetadata.newBuilder()
                .setName(pod.name())
                .setNamespace(pod.namespace())
                .setUid(pod.uid())
                .setAttempt(attempt))
        .setHostname(names.hostname())
        .setLogDirectory(logFolder.toString())
        .setDns(names.dns(machineResolvConf))
        .putAllLabels(pod.labels())
        .putAllLabels(labels())
        .putAllAnnotations(pod.annotations())
        .setLinux(linux)
        .build();
  }

  public Cri.ContainerConfig container(Step.Start start, Provisions provisions) {
    Container spec = start.member().spec();
    Map<String, String> variables = provisions.variables();
    var config =
        Cri.ContainerConfig.newBuilder()
            .setMetadata(
                Cri.ContainerMetadata.newBuilder().setName(spec.name()).setAttempt(start.attempt()))
            .setImage(Cri.ImageSpec.newBuilder().setImage(provisions.image().getId()))
            .setWorkingDir(spec.workingDir())
            .addAllMounts(provisions.mounts())
            .putAllLabels(labels())
            .putLabels(Labels.CONTAINER_NAME, spec.name())
            .putAnnotations(Notes.IMAGE, spec.image())
            .putAnnotations(Notes.STREAK, Integer.toString(start.streak()))
            .putAnnotations(Notes.RESOURCES, spec.resources().json().toString())
            .setLogPath(provisions.logPath())
            .setStdin(spec.stdin())
            .setStdinOnce(spec.stdinOnce())
            .setTty(spec.tty())
            .setLinux(
                Cri.ContainerConfig.Linux.newBuilder()
                    .setResources(allowances.of(pod, spec))
                    .setSecurity(
                        new Confinement(pod).of(spec, provisions.image(), provisions.target())));
    spec.command().forEach(word -> config.addCommand(Variables.expand(word, variables)));
    spec.args().forEach(word -> config.addArgs(Variables.expand(word, variables)));
    variables.forEach(
        (name, value) ->
            config.addVariables(Cri.Variable.newBuilder().setKey(name).setValue(value)));
    return config.build();
  }

  private Map<String, String> labels() {
    return Map.of(
        Labels.OWNER,
        Labels.US,
        Labels.POD_UID,
        pod.uid(),
        Labels.POD_NAME,
        pod.name(),
        Labels.POD_NAMESPACE,
        pod.namespace());
  }
}
