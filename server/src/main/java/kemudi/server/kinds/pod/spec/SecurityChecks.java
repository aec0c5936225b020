package kemudi.server.kinds.pod.spec;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import kemudi.model.api.core.AppArmorProfile;
import kemudi.model.api.core.PodSecurityContext;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.SeccompProfile;
import kemudi.model.api.core.SecurityContext;
import kemudi.server.kinds.pod.volume.PathChecks;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks the security contexts of a pod and its containers.
final class SecurityChecks {
  private static final String SYSCTL_SEGMENT = "[a-z0-9]([-_a-z0-9]*[a-z0-9])?";
  private static final Pattern SYSCTL =
      Pattern.compile("^(" + SYSCTL_SEGMENT + "[\\./])*" + SYSCTL_SEGMENT + "$");
  private static final Pattern IPC_SYSCTL =
      Pattern.compile(
          "kernel\\.(sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)|fs\\.mqueue\\..*");

  private SecurityChecks() {}

  /// Reports at the place of the spec.
  static void pod(PodSpec spec, FieldErrors errors) {
    PodSecurityContext context = spec.securityContextOrEmpty();
    FieldErrors at = errors.at("securityContext");
    id(context.fsGroup(), at.at("fsGroup"));
    shared(new SecurityContext(context.json()), at);
    at.at("supplementalGroups").each(context.supplementalGroups(), SecurityChecks::id);
    at.at("shareProcessNamespace")
        .require(
            !spec.shareProcessNamespaceOr(false) || !spec.hostPID(),
            true,
            "ShareProcessNamespace and HostPID cannot both be enabled");
    sysctls(spec, at.at("sysctls"));
    at.at("fsGroupChangePolicy")
        .requireOneOf(context.fsGroupChangePolicyOr("Always"), "Always", "OnRootMismatch");
    at.at("supplementalGroupsPolicy")
        .requireOneOf(context.supplementalGroupsPolicyOr("Merge"), "Merge", "Strict");
    at.at("seLinuxChangePolicy")
        .requireOneOf(context.seLinuxChangePolicyOr("Recursive"), "Recursive");
    if (!spec.hostUsersOr(true)) {
      userNamespace(spec, errors);
    }
  }

  /// Reports at the place of the context.
  static void container(SecurityContext context, PodSpec spec, FieldErrors errors) {
    shared(context, errors);
    String procMount = context.procMountOr("Default");
    errors.at("procMount").requireOneOf(procMount, "Default", "Unmasked");
    errors
        .at("procMount")
        .require(
            !procMount.equals("Unmasked") || !spec.hostUsersOr(true),
            procMount,
            "`hostUsers` must be false to use `Unmasked`");
    if (!context.allowPrivilegeEscalationOr(true)) {
      String refusal = "cannot set `allowPrivilegeEscalation` to false and ";
      errors.require(!context.privilegedOr(false), context, refusal + "`privileged` to true");
      errors.require(
          !context.capabilitiesOrEmpty().add().contains("CAP_SYS_ADMIN"),
          context,
          refusal + "`capabilities.Add` CAP_SYS_ADMIN");
    }
  }

  /// The fields that a pod's context has in common with a container's.
  private static void shared(SecurityContext context, FieldErrors errors) {
    id(context.runAsUser(), errors.at("runAsUser"));
    id(context.runAsGroup(), errors.at("runAsGroup"));
    if (context.seccompProfile() != null) {
      seccomp(context.seccompProfileOrEmpty(), errors.at("seccompProfile"));
    }
    if (context.appArmorProfile() != null) {
      appArmor(context.appArmorProfileOrEmpty(), errors.at("appArmorProfile"));
    }
    OperatingSystemChecks.windowsOptions(
        context.windowsOptionsOrEmpty(), errors.at("windowsOptions"));
  }

  private static void id(@Nullable Long id, FieldErrors errors) {
    errors.requireInRange(id, 0, Integer.MAX_VALUE);
  }

  private static void seccomp(SeccompProfile profile, FieldErrors errors) {
    profileType(profile.type(), "seccompProfile", errors.at("type"));
    FieldErrors at = errors.at("localhostProfile");
    String file = profile.localhostProfile();
    if (!profile.type().equals("Localhost")) {
      at.require(file == null, profile, "can only be set when seccomp type is Localhost");
    } else if (file == null) {
      at.required("must be set when seccomp type is Localhost");
    } else {
      PathChecks.descending(file, at);
    }
  }

  private static void appArmor(AppArmorProfile profile, FieldErrors errors) {
    if (!profileType(profile.type(), "appArmorProfile", errors.at("type"))) {
      return;
    }
    FieldErrors at = errors.at("localhostProfile");
    String name = profile.localhostProfileOr("");
    if (!profile.type().equals("Localhost")) {
      at.require(
          profile.localhostProfile() == null,
          name,
          "can only be set when AppArmor type is Localhost");
    } else if (name.isEmpty()) {
      at.required("must be set when AppArmor type is Localhost");
    } else if (at.require(name.equals(name.strip()), name, "must not be padded with whitespace")
        && name.length() > 4095) {
      at.tooLong(4095);
    }
  }

  private static boolean profileType(String type, String field, FieldErrors errors) {
    if (type.isEmpty()) {
      errors.required("type is required when " + field + " is set");
      return false;
    }
    return errors.requireOneOf(type, "Localhost", "RuntimeDefault", "Unconfined");
  }

  private static void sysctls(PodSpec spec, FieldErrors errors) {
    Set<String> seen = new HashSet<>();
    errors.each(
        spec.securityContextOrEmpty().sysctls(),
        (sysctl, place) -> {
          String name = sysctl.name();
          FieldErrors at = place.at("name");
          if (at.requireSet(name)
              && at.require(
                  name.length() <= 253 && SYSCTL.matcher(name).matches(),
                  name,
                  "must have at most 253 characters and match regex " + SYSCTL)
              && !seen.add(name)) {
            at.duplicate(name);
          }
          String dotted = name.replace('/', '.');
          at.require(
              !spec.hostNetwork() || !dotted.startsWith("net."),
              name,
              "may not be specified when 'hostNetwork' is true");
          at.require(
              !spec.hostIPC() || !IPC_SYSCTL.matcher(dotted).matches(),
              name,
              "may not be specified when 'hostIPC' is true");
        });
  }

  private static void userNamespace(PodSpec spec, FieldErrors errors) {
    String why = "when `hostUsers` is false";
    if (spec.hostNetwork()) {
      errors.at("hostNetwork").forbidden(why);
    }
    if (spec.hostPID()) {
      errors.at("HostPID").forbidden(why);
    }
    if (spec.hostIPC()) {
      errors.at("HostIPC").forbidden(why);
    }
    Containers.each(
        spec,
        errors,
        (container, at) -> {
          if (!container.volumeDevices().isEmpty()) {
            at.at("volumeDevices").forbidden(why);
          }
        });
  }
}
