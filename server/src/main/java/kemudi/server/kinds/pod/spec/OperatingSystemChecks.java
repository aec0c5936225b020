package kemudi.server.kinds.pod.spec;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.WindowsSecurityContextOptions;
import kemudi.model.value.NameRule;
import kemudi.model.view.View;
import kemudi.server.validation.FieldErrors;

/// Checks what a pod says about Windows, and that it asks only for what its operating system has.
final class OperatingSystemChecks {
  private static final List<String> LINUX_POD =
      List.of("hostUsers", "hostPID", "hostIPC", "shareProcessNamespace");
  private static final Set<String> WINDOWS_CONTEXT = Set.of("windowsOptions", "runAsNonRoot");
  private static final Pattern NET_BIOS_DOMAIN =
      Pattern.compile("[^\\\\/:*?\"<>|.][^\\\\/:*?\"<>|]{0,14}");
  private static final Pattern USER_PUNCTUATION = Pattern.compile("[\"/\\\\:;|=,+*?<>@\\[\\]]");

  private OperatingSystemChecks() {}

  /// Reports at the place of the spec.
  static void validate(PodSpec spec, FieldErrors errors) {
    hostProcesses(spec, errors);
    if (spec.os() == null) {
      return;
    }
    String name = spec.osOrEmpty().name();
    switch (name) {
      case "" -> errors.at("os", "name").required("");
      case "linux" ->
          forbidInContexts(
              spec,
              "windowsOptions"::equals,
              "windows options cannot be set for a linux pod",
              errors);
      case "windows" -> {
        String why = "cannot be set for a windows pod";
        LINUX_POD.stream()
            .filter(spec.json()::has)
            .forEach(field -> errors.at(field).forbidden(why));
        forbidInContexts(spec, field -> !WINDOWS_CONTEXT.contains(field), why, errors);
      }
      default -> errors.at("os").notSupported(name, List.of("linux", "windows"));
    }
  }

  private static void forbidInContexts(
      PodSpec spec, Predicate<String> forbidden, String why, FieldErrors errors) {
    BiConsumer<View, FieldErrors> check =
        (context, at) ->
            context.json().keys().stream()
                .filter(forbidden)
                .forEach(field -> at.at("securityContext", field).forbidden(why));
    check.accept(spec.securityContextOrEmpty(), errors);
    Containers.each(
        spec, errors, (container, at) -> check.accept(container.securityContextOrEmpty(), at));
  }

  private static void hostProcesses(PodSpec spec, FieldErrors errors) {
    Boolean ofPod = spec.securityContextOrEmpty().windowsOptionsOrEmpty().hostProcess();
    Set<Boolean> seen = new HashSet<>();
    Containers.each(
        spec,
        errors,
        (container, at) -> {
          boolean own =
              container
                  .securityContextOrEmpty()
                  .windowsOptionsOrEmpty()
                  .hostProcessOr(Boolean.TRUE.equals(ofPod));
          at.at("securityContext", "windowsOptions", "hostProcess")
              .require(
                  ofPod == null || ofPod == own,
                  own,
                  "pod hostProcess value must be identical if both are specified, was " + ofPod);
          seen.add(own);
        });
    if (seen.contains(true)) {
      errors.require(
          seen.size() == 1,
          "",
          "If pod contains any hostProcess containers then all containers must be HostProcess containers");
      errors
          .at("hostNetwork")
          .require(
              spec.hostNetwork(),
              false,
              "hostNetwork must be true if pod contains any hostProcess containers");
    }
  }

  static void windowsOptions(WindowsSecurityContextOptions options, FieldErrors errors) {
    if (options.gmsaCredentialSpecName() != null) {
      errors
          .at("gmsaCredentialSpecName")
          .requireName(options.gmsaCredentialSpecNameOr(""), NameRule.DNS_SUBDOMAIN);
    }
    String credentials = options.gmsaCredentialSpec();
    if (credentials != null) {
      errors
          .at("gmsaCredentialSpec")
          .require(
              !credentials.isEmpty(), credentials, "gmsaCredentialSpec cannot be an empty string");
      errors
          .at("gmsaCredentialSpec")
          .require(
              credentials.length() <= 64 << 10,
              credentials,
              "gmsaCredentialSpec size must be under 64 KiB");
    }
    if (options.runAsUserName() != null) {
      userName(options.runAsUserNameOr(""), errors.at("runAsUserName"));
    }
  }

  /// `USER` or `DOMAIN\USER`.
  private static void userName(String name, FieldErrors errors) {
    int slash = name.indexOf('\\');
    if (!errors.require(!name.isEmpty(), name, "runAsUserName cannot be an empty string")
        || !errors.require(
            name.chars().noneMatch(Character::isISOControl),
            name,
            "runAsUserName cannot contain control characters")
        || !errors.require(
            slash == name.lastIndexOf('\\'),
            name,
            "runAsUserName cannot contain more than one backslash")) {
      return;
    }
    if (slash >= 0) {
      String domain = name.substring(0, slash);
      errors.require(
          domain.length() < 256,
          name,
          "runAsUserName's Domain length must be under 256 characters");
      errors.require(
          NET_BIOS_DOMAIN.matcher(domain).matches()
              || NameRule.DNS_SUBDOMAIN.accepts(domain.toLowerCase(Locale.ROOT)),
          name,
          "runAsUserName's Domain doesn't match the NetBios nor the DNS format");
    }
    String user = name.substring(slash + 1);
    errors.require(!user.isEmpty(), name, "runAsUserName's User cannot be empty");
    errors.require(
        user.length() <= 104,
        name,
        "runAsUserName's User length must not be longer than 104 characters");
    errors.require(
        !user.matches("[. ]+"), name, "runAsUserName's User cannot contain only periods or spaces");
    errors.require(
        !USER_PUNCTUATION.matcher(user).find(),
        name,
        "runAsUserName's User cannot contain the following characters: \"/\\:;|=,+*?<>@[]");
  }
}
