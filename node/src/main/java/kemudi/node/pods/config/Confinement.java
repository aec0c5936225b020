package kemudi.node.pods.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.AppArmorProfile;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSecurityContext;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.SELinuxOptions;
import kemudi.model.api.core.SeccompProfile;
import kemudi.model.api.core.SecurityContext;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.runtime.Cri;
import org.jspecify.annotations.Nullable;

/// A pod's security context and namespaces, as the runtime takes them.
record Confinement(Pod pod) {
  /// Where users put the profiles that `Localhost` names.
  private static final Path SECCOMP_PROFILES = Path.of("/var/lib/kubelet/seccomp");

  private static final String APP_ARMOR_ANNOTATION =
      "container.apparmor.security.beta.kubernetes.io/";

  /// The runtime hides and protects only what it is told to.
  private static final List<String> MASKED =
      List.of(
          "/proc/acpi",
          "/proc/asound",
          "/proc/interrupts",
          "/proc/kcore",
          "/proc/keys",
          "/proc/latency_stats",
          "/proc/sched_debug",
          "/proc/scsi",
          "/proc/timer_list",
          "/proc/timer_stats",
          "/sys/devices/virtual/powercap",
          "/sys/firmware");

  private static final List<String> READ_ONLY =
      List.of("/proc/bus", "/proc/fs", "/proc/irq", "/proc/sys", "/proc/sysrq-trigger");

  private PodSecurityContext shared() {
    return pod.spec().securityContextOrEmpty();
  }

  Cri.SandboxSecurity ofSandbox(Optional<Path> filter) {
    var security =
        Cri.SandboxSecurity.newBuilder()
            .setNamespaces(namespaces())
            .setSeccomp(
                filter
                    .map(file -> profile("Localhost", file.toString()))
                    .orElse(profile("RuntimeDefault", "")))
            .setPrivileged(
                Member.allOf(pod).stream()
                    .anyMatch(
                        member -> member.spec().securityContextOrEmpty().privilegedOr(false)));
    Optional.ofNullable(shared().seLinuxOptions())
        .map(Confinement::seLinux)
        .ifPresent(security::setSeLinux);
    return security.build();
  }

  private Cri.Namespaces.Builder namespaces() {
    PodSpec spec = pod.spec();
    return Cri.Namespaces.newBuilder()
        .setNetwork(spec.hostNetwork() ? Cri.NamespaceMode.NODE : Cri.NamespaceMode.POD)
        .setIpc(spec.hostIPC() ? Cri.NamespaceMode.NODE : Cri.NamespaceMode.POD)
        .setPid(
            spec.hostPID()
                ? Cri.NamespaceMode.NODE
                : spec.shareProcessNamespaceOr(false)
                    ? Cri.NamespaceMode.POD
                    : Cri.NamespaceMode.CONTAINER);
  }

  /// `target` is the id of the container whose processes a debugging container is to see.
  Cri.ContainerSecurity of(Container container, Cri.Image image, Optional<String> target) {
    SecurityContext own = container.securityContextOrEmpty();
    Cri.Namespaces.Builder namespaces = namespaces();
    target
        .filter(_ -> namespaces.getPid() == Cri.NamespaceMode.CONTAINER)
        .ifPresent(id -> namespaces.setPid(Cri.NamespaceMode.TARGET).setTargetId(id));
    var security =
        Cri.ContainerSecurity.newBuilder()
            .setNamespaces(namespaces)
            .setPrivileged(own.privilegedOr(false))
            .setReadonlyRootfs(own.readOnlyRootFilesystemOr(false))
            .setNoNewPrivs(!own.allowPrivilegeEscalationOr(true))
            .setCapabilities(
                Cri.ContainerSecurity.Capabilities.newBuilder()
                    .addAllAdd(own.capabilitiesOrEmpty().add())
                    .addAllDrop(own.capabilitiesOrEmpty().drop()))
            .setSeccomp(seccomp(either(own.seccompProfile(), shared().seccompProfile())));
    if (!own.procMountOr("").equals("Unmasked")) {
      security.addAllMaskedPaths(MASKED).addAllReadonlyPaths(READ_ONLY);
    }
    Optional.ofNullable(shared().fsGroup()).ifPresent(security::addSupplementalGroups);
    security.addAllSupplementalGroups(shared().supplementalGroups());
    either(own.seLinuxOptions(), shared().seLinuxOptions())
        .map(Confinement::seLinux)
        .ifPresent(security::setSeLinux);
    either(own.runAsGroup(), shared().runAsGroup())
        .map(Confinement::number)
        .ifPresent(security::setRunAsGroup);
    appArmor(container).ifPresent(security::setAppArmor);
    setUser(container, image, security);
    return security.build();
  }

  private void setUser(
      Container container, Cri.Image image, Cri.ContainerSecurity.Builder security) {
    SecurityContext own = container.securityContextOrEmpty();
    Optional<Long> asked = either(own.runAsUser(), shared().runAsUser());
    boolean byName = asked.isEmpty() && !image.hasUid() && !image.getUsername().isEmpty();
    long user = asked.orElse(image.getUid().getValue());
    if (own.runAsNonRootOr(shared().runAsNonRootOr(false)) && user == 0) {
      String complaint =
          byName
              ? "container has runAsNonRoot and image has non-numeric user ("
                  + image.getUsername()
                  + "), cannot verify user is non-root"
              : asked.isPresent()
                  ? "container's runAsUser breaks non-root policy"
                  : "container has runAsNonRoot and image will run as root";
      throw Refusal.ofConfig(
          "%s (pod: \"%s_%s(%s)\", container: %s)"
              .formatted(complaint, pod.name(), pod.namespace(), pod.uid(), container.name()));
    }
    if (byName) {
      security.setRunAsUsername(image.getUsername());
    } else {
      security.setRunAsUser(number(user));
    }
  }

  private static Cri.Profile seccomp(Optional<SeccompProfile> asked) {
    Path file =
        SECCOMP_PROFILES.resolve(asked.map(profile -> profile.localhostProfileOr("")).orElse(""));
    return profile(asked.map(SeccompProfile::type).orElse("Unconfined"), file.toString());
  }

  private Optional<Cri.Profile> appArmor(Container container) {
    Optional<AppArmorProfile> annotated =
        Optional.ofNullable(pod.annotations().get(APP_ARMOR_ANNOTATION + container.name()))
            .map(
                value ->
                    AppArmorProfile.EMPTY
                        .withType(
                            value.startsWith("localhost/")
                                ? "Localhost"
                                : value.equals("unconfined") ? "Unconfined" : "RuntimeDefault")
                        .withLocalhostProfile(value.replaceFirst("^localhost/", "")));
    return Optional.ofNullable(container.securityContextOrEmpty().appArmorProfile())
        .or(() -> annotated)
        .or(() -> Optional.ofNullable(shared().appArmorProfile()))
        .map(profile -> profile(profile.type(), profile.localhostProfileOr("")));
  }

  private static Cri.Profile profile(String type, String local) {
    Cri.Profile.Builder profile = Cri.Profile.newBuilder();
    return switch (type) {
      case "Localhost" ->
          profile.setType(Cri.Profile.Type.LOCALHOST).setLocalhostRef(local).build();
      case "Unconfined" -> profile.setType(Cri.Profile.Type.UNCONFINED).build();
      default -> profile.setType(Cri.Profile.Type.RUNTIME_DEFAULT).build();
    };
  }

  private static Cri.SeLinux seLinux(SELinuxOptions options) {
    return Cri.SeLinux.newBuilder()
        .setUser(options.user())
        .setRole(options.role())
        .setType(options.type())
        .setLevel(options.level())
        .build();
  }

  private static Cri.Int64Value number(long value) {
    return Cri.Int64Value.newBuilder().setValue(value).build();
  }

  private static <T> Optional<T> either(@Nullable T own, @Nullable T shared) {
    return Optional.ofNullable(own == null ? shared : own);
  }
}
