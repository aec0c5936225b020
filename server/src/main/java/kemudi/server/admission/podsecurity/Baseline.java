package kemudi.server.admission.podsecurity;

import static kemudi.server.admission.podsecurity.Breach.plural;
import static kemudi.server.admission.podsecurity.Breach.quoted;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.SELinuxOptions;
import kemudi.model.api.core.SecurityContext;
import kemudi.model.api.core.Sysctl;
import kemudi.model.api.core.Volume;

/// The controls of the `baseline` standard, which keep a pod away from its node.
record Baseline(Candidate pod) {
  private static final String APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/";
  private static final Set<String> PROFILES = Set.of("", "RuntimeDefault", "Localhost");
  private static final Set<String> CAPABILITIES =
      Set.of(
          "AUDIT_WRITE",
          "CHOWN",
          "DAC_OVERRIDE",
          "FOWNER",
          "FSETID",
          "KILL",
          "MKNOD",
          "NET_BIND_SERVICE",
          "SETFCAP",
          "SETGID",
          "SETPCAP",
          "SETUID",
          "SYS_CHROOT");
  private static final Map<String, Integer> SELINUX_TYPES =
      Map.of(
          "",
          0,
          "container_t",
          0,
          "container_init_t",
          0,
          "container_kvm_t",
          0,
          "container_engine_t",
          31);
  private static final Map<String, Integer> SYSCTLS =
      Map.ofEntries(
          Map.entry("kernel.shm_rmid_forced", 0),
          Map.entry("net.ipv4.ip_local_port_range", 0),
          Map.entry("net.ipv4.ip_unprivileged_port_start", 0),
          Map.entry("net.ipv4.ping_group_range", 0),
          Map.entry("net.ipv4.tcp_syncookies", 0),
          Map.entry("net.ipv4.ip_local_reserved_ports", 27),
          Map.entry("net.ipv4.tcp_fin_timeout", 29),
          Map.entry("net.ipv4.tcp_keepalive_intvl", 29),
          Map.entry("net.ipv4.tcp_keepalive_probes", 29),
          Map.entry("net.ipv4.tcp_keepalive_time", 29),
          Map.entry("net.ipv4.tcp_rmem", 32),
          Map.entry("net.ipv4.tcp_wmem", 32));

  Optional<Breach> appArmor() {
    Culprits fields = pod.blameBoth(context -> unconfined(context.appArmorProfileOrEmpty().type()));
    List<String> annotations =
        pod.annotations().entrySet().stream()
            .filter(
                each ->
                    each.getKey().startsWith(APP_ARMOR)
                        && !each.getValue().matches("|runtime/default|localhost/.*"))
            .map(each -> each.getKey() + "=\"" + each.getValue() + "\"")
            .sorted()
            .toList();
    List<String> setters = new ArrayList<>();
    if (!fields.isEmpty()) {
      setters.add(fields.toString());
    }
    if (!annotations.isEmpty()) {
      setters.add(plural("annotation", annotations.size()));
    }
    List<String> values = Stream.concat(fields.values().stream(), annotations.stream()).toList();
    return listed(
        values,
        plural("forbidden AppArmor profile", values.size()),
        String.join(" and ", setters) + " must not set AppArmor profile type to " + quoted(values));
  }

  Optional<Breach> capabilities() {
    return added(CAPABILITIES).map(detail -> new Breach("non-default capabilities", detail));
  }

  /// Says who adds capabilities beyond these.
  Optional<String> added(Set<String> allowed) {
    Culprits culprits =
        pod.blameContainers(
            each ->
                each.securityContextOrEmpty().capabilitiesOrEmpty().add().stream()
                    .filter(name -> !allowed.contains(name)));
    return Breach.by(
            culprits,
            "",
            "must not include "
                + quoted(culprits.values())
                + " in securityContext.capabilities.add")
        .map(Breach::detail);
  }

  Optional<Breach> hostNamespaces() {
    List<String> shared =
        Stream.of("hostNetwork", "hostPID", "hostIPC")
            .filter(pod.spec().json()::isTrue)
            .map(field -> field + "=true")
            .toList();
    return listed(shared, "host namespaces", String.join(", ", shared));
  }

  Optional<Breach> hostPaths() {
    List<String> volumes =
        pod.spec().volumes().stream()
            .filter(each -> each.hostPath() != null)
            .map(Volume::name)
            .toList();
    return listed(volumes, "hostPath volumes", Breach.counted("volume", volumes));
  }

  Optional<Breach> hostPorts() {
    Culprits culprits =
        pod.blameContainers(
            each ->
                each.ports().stream()
                    .filter(port -> port.hostPort() != 0)
                    .map(port -> Integer.toString(port.hostPort())));
    return Breach.by(
        culprits,
        "hostPort",
        Breach.uses(culprits.containers().size())
            + " "
            + plural("hostPort", culprits.values().size())
            + " "
            + String.join(", ", culprits.values()));
  }

  /// A probe or hook with a host has the node call whatever it names.
  Optional<Breach> probeHosts() {
    if (pod.release() < 34) {
      return Optional.empty();
    }
    Culprits found = pod.blameContainers(Baseline::hostsCalledFor);
    Culprits culprits =
        new Culprits(false, found.containers().stream().sorted().toList(), found.values());
    return Breach.by(
        culprits,
        "probe or lifecycle host",
        Breach.uses(culprits.containers().size())
            + " "
            + Breach.counted("probe or lifecycle host", culprits.values()));
  }

  private static Stream<String> hostsCalledFor(Container container) {
    return Stream.of(
            container.livenessProbeOrEmpty().json(),
            container.readinessProbeOrEmpty().json(),
            container.startupProbeOrEmpty().json(),
            container.lifecycleOrEmpty().postStartOrEmpty().json(),
            container.lifecycleOrEmpty().preStopOrEmpty().json())
        .flatMap(handler -> Stream.of(handler.object("httpGet"), handler.object("tcpSocket")))
        .map(action -> action.string("host"))
        .filter(host -> !host.isEmpty());
  }

  Optional<Breach> privileged() {
    return Breach.by(
        pod.blameContexts(context -> context.privilegedOr(false)),
        "privileged",
        "must not set securityContext.privileged=true");
  }

  Optional<Breach> procMount() {
    Culprits culprits =
        pod.blameContainers(
            each ->
                Stream.of(each.securityContextOrEmpty().procMountOr("Default"))
                    .filter(type -> !type.equals("Default")));
    return Breach.by(
        culprits,
        "procMount",
        "must not set securityContext.procMount to " + quoted(culprits.values()));
  }

  Optional<Breach> seLinux() {
    Function<SELinuxOptions, Stream<String>> type =
        options -> Stream.of(options.type()).filter(each -> !pod.allows(SELINUX_TYPES, each));
    Culprits types = pod.blameBoth(context -> type.apply(context.seLinuxOptionsOrEmpty()));
    List<String> deeds = new ArrayList<>();
    if (!types.isEmpty()) {
      deeds.add(Breach.counted("type", types.values()));
    }
    for (String field : List.of("user", "role")) {
      if (!pod.blameBoth(context -> set(context, field)).isEmpty()) {
        deeds.add(field + " may not be set");
      }
    }
    return Breach.by(
        pod.blameBoth(
            context ->
                Stream.concat(
                    type.apply(context.seLinuxOptionsOrEmpty()),
                    Stream.concat(set(context, "user"), set(context, "role")))),
        "seLinuxOptions",
        "set forbidden securityContext.seLinuxOptions: " + String.join("; ", deeds));
  }

  private static Stream<String> set(SecurityContext context, String seLinuxField) {
    return Stream.of(context.seLinuxOptionsOrEmpty().json().string(seLinuxField))
        .filter(value -> !value.isEmpty());
  }

  /// Standards before 1.19 judged annotations, which no node reads now, so the fields count in all.
  Optional<Breach> seccomp() {
    Culprits culprits =
        pod.blameBoth(context -> unconfined(context.seccompProfileOrEmpty().type()));
    return Breach.by(
        culprits,
        "seccompProfile",
        "must not set securityContext.seccompProfile.type to " + quoted(culprits.values()));
  }

  private static Stream<String> unconfined(String profile) {
    return PROFILES.contains(profile) ? Stream.empty() : Stream.of(profile);
  }

  Optional<Breach> sysctls() {
    List<String> names =
        pod.spec().securityContextOrEmpty().sysctls().stream()
            .map(Sysctl::name)
            .filter(name -> !pod.allows(SYSCTLS, name))
            .toList();
    return listed(names, "forbidden sysctls", String.join(", ", names));
  }

  Optional<Breach> hostProcess() {
    return Breach.by(
        pod.blameBoth(
            context ->
                context.windowsOptionsOrEmpty().hostProcessOr(false)
                    ? Stream.of("")
                    : Stream.empty()),
        "hostProcess",
        "must not set securityContext.windowsOptions.hostProcess=true");
  }

  private static Optional<Breach> listed(List<String> wrong, String reason, String detail) {
    return wrong.isEmpty() ? Optional.empty() : Optional.of(new Breach(reason, detail));
  }
}
