package kemudi.app.doctor.pods;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.json.JsonObject;
import kemudi.model.net.Ports;
import kemudi.model.probe.ImageProbe;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.oci.RegistryError;

/// Why a pull fails. The runtime's own error decides the kind of fault, and the node's asking the
/// registry again supplies what that error leaves out.
record PullFault(Patient patient, Part part) {
  Optional<Finding> find() {
    ImageName name;
    try {
      name = ImageName.parse(image());
    } catch (RegistryError e) {
      return Optional.of(invalid(String.valueOf(e.getMessage())));
    }
    String error = error();
    String host = name.host();
    if (part.waiting().reason().equals("ErrImageNeverPull")) {
      return Optional.of(neverPulled());
    } else if (part.waiting().reason().equals("InvalidImageName")) {
      return Optional.of(invalid(error));
    } else if (error.contains("may not pull from it")) {
      String[] sides = error.split(" To allow it: ", 2);
      // The command is taken only from our own refusal, never from what a registry may have said.
      boolean own =
          sides.length == 2
              && error.startsWith("repository ")
              && sides[1].matches("kubectl [\\w =:.-]+");
      return found(
          PodCode.IMAGE_FORBIDDEN,
          "The pod may not use " + image() + ": " + sides[0],
          own ? sides[1] : "Ask the image's owner to allow it.");
    } else if (says("HTTP response to HTTPS client|does not look like a TLS handshake")) {
      return found(
          PodCode.REGISTRY_PLAIN_HTTP,
          "Registry " + host + " speaks plain HTTP, and nodes pull by HTTPS unless told otherwise.",
          allowPlainHttp(host));
    } else if (says("x509:|tls:")) {
      return untrusted(host);
    } else if (says(": 429\\b|429 Too Many|toomanyrequests")) {
      return found(
          PodCode.REGISTRY_RATE_LIMITED,
          "Registry "
              + host
              + " answers 429 Too Many Requests: this address has used up its pulls for now.",
          "Wait, log in with a pull secret, or name a mirror with `"
              + Shell.command(List.of("kemudi", "config", "set", "pull-mirrors", host + "=URL"))
              + "`.");
    } else if (says("no such host|server misbehaving|name resolution|dial tcp: lookup")) {
      return found(
          PodCode.REGISTRY_NAME_UNKNOWN,
          "Node %s cannot resolve the registry's name %s. Images are pulled by the machine, with its own resolver, not by the pod."
              .formatted(patient.node(), host.replaceFirst(":\\d+$", "")),
          "Correct the name in "
              + patient.workload()
              + ", or make it resolve on "
              + patient.node()
              + ". The cluster's own registry is localhost:"
              + Ports.REGISTRY
              + ".");
    } else if (says(
            "401 Unauthorized|403 Forbidden|access denied|authorization failed|failed to authorize|no basic auth")
        && !says("dial tcp|proxyconnect")) {
      return Optional.of(new PullSecrets(patient, name).explain());
    } else if (says(
        "dial tcp|timeout|deadline exceeded|connection re|proxyconnect|no route|unreachable")) {
      return found(
          PodCode.REGISTRY_UNREACHABLE,
          "Node %s cannot reach registry %s: %s"
              .formatted(
                  patient.node(),
                  host,
                  Words.sentence(error.replaceFirst("(?s).*?(proxyconnect|dial tcp)", "$1"))),
          "See that "
              + host
              + " is up and open to the nodes. Behind a proxy, run `kemudi config set pull-proxy URL`.");
    } else if (says("not found|manifest unknown")) {
      return notFound(name);
    }
    return found(
        PodCode.PULL_FAILED,
        "Node %s cannot pull %s: %s".formatted(patient.node(), image(), Words.sentence(error)),
        "Mend that, or change the image in " + patient.workload() + ". The node keeps trying.");
  }

  private String image() {
    return part.spec().image();
  }

  private String error() {
    return part.waiting()
        .message()
        .replaceFirst("^Back-off pulling image \"[^\"]*\": ErrImagePull: ", "");
  }

  /// What is quoted is left out, or an image named `timeout` would be a diagnosis.
  private boolean says(String pattern) {
    String bare = error().replaceAll("\"[^\"]*\"|\\S*/\\S*/\\S*", "").replace(image(), "");
    return Pattern.compile(pattern).matcher(bare).find();
  }

  private Optional<Finding> found(PodCode code, String cause, String fix) {
    return Optional.of(patient.finding(code, cause, fix));
  }

  private Finding invalid(String why) {
    return patient.finding(
        PodCode.IMAGE_NAME_INVALID,
        "\"%s\" is not the name of an image: %s".formatted(image(), Words.sentence(why)),
        "Correct the image of container " + part.name() + " in " + patient.workload() + ".");
  }

  private Finding neverPulled() {
    String cause =
        "Image %s is not on node %s, and imagePullPolicy Never forbids pulling it."
            .formatted(image(), patient.node());
    return patient.registrySays(part).filter(answer -> !answer.digest().isEmpty()).isPresent()
        ? patient.finding(
            PodCode.IMAGE_NOT_ON_NODE,
            cause + " Its registry has it.",
            patient.workload().patch(part, JsonObject.of("imagePullPolicy", "IfNotPresent")))
        : patient.finding(
            PodCode.IMAGE_NOT_ON_NODE,
            cause + " Nodes do not see Docker's images, or each other's.",
            "Push it to localhost:%d, which serves all nodes, and name it so in %s with imagePullPolicy IfNotPresent."
                .formatted(Ports.REGISTRY, patient.workload()));
  }

  private String allowPlainHttp(String host) {
    return Sight.ifSeen(() -> Settings.of(patient.sight().find(ConfigMap.TYPE, Settings.KEY)))
        .map(
            settings ->
                Stream.concat(settings.get(Setting.PULL_PLAIN_HTTP).stream(), Stream.of(host))
                    .distinct()
                    .collect(joining(",")))
        .map(
            hosts ->
                patient
                    .workload()
                    .thenRetry(
                        Shell.command(
                            List.of("kemudi", "config", "set", "pull-plain-http", hosts))))
        .orElse("Have an administrator add " + host + " to the setting pull-plain-http.");
  }

  private Optional<Finding> untrusted(String host) {
    if (!says("unknown authority")) {
      return found(
          PodCode.REGISTRY_UNTRUSTED,
          "The certificate of registry %s is not accepted: %s"
              .formatted(host, Words.sentence(error().replaceFirst("(?s).*(x509|tls): ", ""))),
          "Give "
              + host
              + " a current certificate for that name, or call it by a name that its certificate has.");
    }
    String issuer = patient.registrySays(part).map(ImageProbe.Answer::issuer).orElse("");
    return found(
        PodCode.REGISTRY_UNTRUSTED,
        "The certificate of registry %s is signed by %s, which nodes do not trust."
            .formatted(host, issuer.isEmpty() ? "an authority" : issuer),
        "With that authority's certificate in ca.pem, after any that are already set, run `kemudi config set pull-authorities \"$(cat ca.pem)\"`.");
  }

  /// Empty if it has been pushed since, so that the node's next try will do.
  private Optional<Finding> notFound(ImageName name) {
    Optional<ImageProbe.Answer> answer = patient.registrySays(part);
    if (answer.filter(each -> !each.digest().isEmpty()).isPresent()
        && says(": not found$")
        && !says("content|blob|copy")) {
      return Optional.empty();
    }
    List<String> tags = answer.map(ImageProbe.Answer::tags).orElse(List.of());
    String repository = image().replaceFirst("@.*", "").replaceFirst(":[^:/]*$", "");
    return Words.nearest(name.reference().toString(), tags)
        .flatMap(
            tag ->
                found(
                    PodCode.IMAGE_NOT_FOUND,
                    "Image %s does not exist. Repository %s has the tags %s."
                        .formatted(image(), repository, Words.list(tags)),
                    patient.workload().setImage(part, repository + ":" + tag)))
        .or(
            () ->
                found(
                    PodCode.IMAGE_NOT_FOUND,
                    "Registry %s has no image %s.".formatted(name.host(), image()),
                    "Push " + image() + ", or correct its name in " + patient.workload() + "."));
  }
}
