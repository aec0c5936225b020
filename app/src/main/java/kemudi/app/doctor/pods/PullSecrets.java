package kemudi.app.doctor.pods;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.LocalObjectReference;
import kemudi.model.api.core.Secret;
import kemudi.model.client.Query;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.object.ObjectKey;
import kemudi.node.registry.oci.ImageName;

/// Why a registry does not let a pod's pull in. Only names are told, never a login.
record PullSecrets(Patient patient, ImageName image) {
  Finding explain() {
    List<String> names =
        patient.pod().spec().imagePullSecrets().stream()
            .map(LocalObjectReference::name)
            .filter(name -> !name.isEmpty())
            .toList();
    String refuses = "Registry %s refuses to hand out %s".formatted(image.host(), image.path());
    if (names.isEmpty()) {
      JsonArray reference = JsonArray.of(JsonObject.of("name", "registry-login"));
      return patient.finding(
          PodCode.PULL_SECRET_MISSING,
          refuses
              + " without a login, and the pod has no pull secret. Public registries say the same of a name that does not exist.",
          "With your login, run `%s && %s`."
              .formatted(
                  create("registry-login"),
                  patient.workload().patch(JsonObject.of("imagePullSecrets", reference))));
    }
    for (String name : names) {
      if (isAbsent(name)) {
        return patient.finding(
            PodCode.PULL_SECRET_MISSING,
            "%s without a login, and the pod's pull secret %s is not in namespace %s.%s"
                .formatted(refuses, name, patient.pod().namespace(), elsewhere(name)),
            "With your login, run `" + create(name) + "`.");
      }
    }
    List<String> hosts =
        names.stream().flatMap(name -> secret(name).stream()).flatMap(PullSecrets::hosts).toList();
    boolean seen = secret(names.getFirst()).isPresent();
    String why =
        !seen || hosts.contains(image.host())
            ? "the login is wrong, has expired, or may not read that repository"
            : hosts.isEmpty()
                ? "that is no Docker configuration"
                : "it has logins only for " + Words.list(hosts);
    return patient.finding(
        PodCode.PULL_SECRET_WRONG,
        "%s with the pull secret %s: %s.".formatted(refuses, Words.list(names), why),
        "With your login, run `%s --dry-run=client -o json | kubectl replace --force -f -`."
            .formatted(create(names.getFirst())));
  }

  private String create(String name) {
    return patient.kubectl(
        "create",
        "secret",
        "docker-registry",
        name,
        "--docker-server=" + image.host(),
        "--docker-username=USER",
        "--docker-password=PASSWORD");
  }

  private Optional<Optional<Secret>> lookUp(String name) {
    return Sight.ifSeen(
        () -> patient.sight().find(Secret.TYPE, new ObjectKey(patient.pod().namespace(), name)));
  }

  private Optional<Secret> secret(String name) {
    return lookUp(name).flatMap(found -> found);
  }

  private boolean isAbsent(String name) {
    return lookUp(name)
        .map(Optional::isEmpty)
        .orElseGet(
            () ->
                patient.events("FailedToRetrieveImagePullSecret").stream()
                    .anyMatch(event -> event.message().contains(name)));
  }

  private String elsewhere(String name) {
    List<String> namespaces =
        Sight.ifSeen(
                () ->
                    patient
                        .sight()
                        .list(
                            Secret.TYPE,
                            Query.ALL.withField("metadata.name", name).withMetadataOnly()))
            .orElse(List.of())
            .stream()
            .map(Secret::namespace)
            .toList();
    return namespaces.isEmpty()
        ? ""
        : " There is one in "
            + Words.list(namespaces)
            + ", but a pod sees only its own namespace's.";
  }

  private static Stream<String> hosts(Secret secret) {
    byte[] current = secret.data().get(".dockerconfigjson");
    try {
      JsonObject logins =
          current != null
              ? JsonReader.readObject(current).object("auths")
              : JsonReader.readObject(secret.data().getOrDefault(".dockercfg", new byte[0]));
      return logins.keys().stream()
          .map(
              place ->
                  place
                      .replaceFirst("^https?://", "")
                      .replaceFirst("/.*", "")
                      .replaceFirst(".*@", "")
                      .replaceFirst("^index\\.docker", "docker"));
    } catch (MalformedException _) {
      return Stream.empty();
    }
  }
}
