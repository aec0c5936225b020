package kemudi.app.doctor.pods;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.Volume;
import kemudi.model.client.Query;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.value.Quantity;

/// Whether the node has all that it needs to put the pod's containers together.
record ConfigCheck(Patient patient) implements Check {
  private static final Pattern ABSENT =
      Pattern.compile("(secret|configmap) \"([^\"]+)\" not found");
  private static final Pattern NO_VARIABLE_KEY =
      Pattern.compile("couldn't find key (\\S+) in (Secret|ConfigMap) [^/]+/(\\S+)");
  private static final Pattern NO_VOLUME_KEY =
      Pattern.compile("volume \"([^\"]+)\".*references non-existent (secret|config) key: (\\S+)");

  private static final long LEAST_MEMORY = 1 << 20;

  static boolean isAboutSources(String complaint) {
    return ABSENT.matcher(complaint).find() || NO_VOLUME_KEY.matcher(complaint).find();
  }

  @Override
  public String label() {
    return "configuration";
  }

  @Override
  public Verdict examine() {
    List<Finding> findings = new ArrayList<>();
    boolean mended = false;
    for (String complaint : patient.complaints("FailedMount")) {
      if (isAboutSources(complaint)) {
        source(complaint).ifPresent(findings::add);
        mended = true;
      }
    }
    for (Part part : patient.parts()) {
      if (part.waiting().reason().equals("CreateContainerConfigError")) {
        String complaint = part.waiting().message();
        (isAboutSources(complaint) || NO_VARIABLE_KEY.matcher(complaint).find()
                ? source(complaint)
                : Optional.of(refused(part, complaint)))
            .ifPresent(findings::add);
        mended = true;
      }
    }
    return mended && findings.isEmpty()
        ? new Verdict.Underway("what it lacked has just appeared")
        : Verdict.of(findings.stream().distinct().toList(), "nothing is missing");
  }

  private Optional<Finding> source(String complaint) {
    Matcher absent = ABSENT.matcher(complaint);
    Matcher variable = NO_VARIABLE_KEY.matcher(complaint);
    Matcher file = NO_VOLUME_KEY.matcher(complaint);
    if (absent.find()) {
      return absent(new Suspect(absent.group(1), patient.pod().namespace(), absent.group(2)));
    } else if (variable.find()) {
      return keyMissing(
          new Suspect(
              variable.group(2).toLowerCase(Locale.ROOT),
              patient.pod().namespace(),
              variable.group(3)),
          variable.group(1));
    } else if (!file.find()) {
      return Optional.empty();
    }
    String kind = file.group(2).equals("secret") ? "secret" : "configmap";
    return uses()
        .filter(use -> use.source().kind().equals(kind) && use.key().equals(file.group(3)))
        .flatMap(use -> keyMissing(use.source(), use.key()).stream())
        .findFirst();
  }

  /// The names of a source's keys, never their values.
  private Optional<List<String>> keys(Suspect source) {
    ObjectKey key = new ObjectKey(source.namespace(), source.name());
    Optional<JsonObject> found =
        source.kind().equals("secret")
            ? patient.sight().find(Secret.TYPE, key).map(Secret::json)
            : patient.sight().find(ConfigMap.TYPE, key).map(ConfigMap::json);
    return found.map(
        json ->
            Stream.of("data", "binaryData")
                .flatMap(field -> json.object(field).keys().stream())
                .toList());
  }

  private Optional<Finding> absent(Suspect source) {
    if (Sight.ifSeen(() -> keys(source)).flatMap(keys -> keys).isPresent()) {
      return Optional.empty();
    }
    boolean secret = source.kind().equals("secret");
    List<String> keys =
        uses().filter(use -> use.source().equals(source)).map(Use::key).distinct().toList();
    List<String> create =
        new ArrayList<>(
            List.of(secret ? "create secret generic".split(" ") : "create configmap".split(" ")));
    create.add(source.name());
    keys.forEach(key -> create.add("--from-literal=" + key + "=VALUE"));
    Optional<String> near =
        Sight.ifSeen(
                () ->
                    patient
                        .sight()
                        .names(secret ? Secret.TYPE : ConfigMap.TYPE, source.namespace()))
            .flatMap(names -> Words.misspelt(source.name(), names));
    return Optional.of(
        patient.finding(
            secret ? PodCode.SECRET_MISSING : PodCode.CONFIG_MAP_MISSING,
            "The pod needs %s, which namespace %s does not have.%s It starts by itself once that exists; the fix makes one %s."
                .formatted(
                    source,
                    source.namespace(),
                    near.map(name -> " There is one named " + name + ".").orElse("")
                        + elsewhere(source),
                    keys.isEmpty() ? "that is empty" : "with your values in place of VALUE"),
            patient.kubectl(create.toArray(String[]::new))));
  }

  private String elsewhere(Suspect source) {
    ResourceType<?> type = source.kind().equals("secret") ? Secret.TYPE : ConfigMap.TYPE;
    Query namesakes = Query.ALL.withField("metadata.name", source.name()).withMetadataOnly();
    return Sight.ifSeen(
            () ->
                Words.list(patient.sight().list(type, namesakes).stream().map(Resource::namespace)))
        .filter(namespaces -> !namespaces.isEmpty())
        .map(
            namespaces ->
                " There is one in " + namespaces + ", but a pod reads only its own namespace.")
        .orElse("");
  }

  private Optional<Finding> keyMissing(Suspect source, String key) {
    Optional<List<String>> present = Sight.ifSeen(() -> keys(source)).flatMap(keys -> keys);
    if (present.filter(keys -> keys.contains(key)).isPresent()) {
      return Optional.empty();
    }
    JsonObject patch =
        JsonObject.of(
            source.kind().equals("secret") ? "stringData" : "data", JsonObject.of(key, "VALUE"));
    return Optional.of(
        patient.finding(
            PodCode.KEY_MISSING,
            "The pod needs the key %s of %s, which %s. Name another key, or add this one with your value in place of VALUE."
                .formatted(
                    key,
                    source,
                    present
                        .filter(keys -> !keys.isEmpty())
                        .map(keys -> "has only " + Words.list(keys))
                        .orElse("lacks it")),
            source.kubectl("patch", "-p", patch.toString())));
  }

  /// A key that the pod asks for by name.
  private record Use(Suspect source, String key) {}

  private Stream<Use> uses() {
    Stream.Builder<Use> uses = Stream.builder();
    BiConsumer<String, JsonObject> add =
        (kind, reference) -> {
          Suspect source =
              new Suspect(
                  kind,
                  patient.pod().namespace(),
                  reference.string(reference.has("secretName") ? "secretName" : "name"));
          Stream.concat(Stream.of(reference), reference.array("items").objects().stream())
              .filter(item -> item.has("key"))
              .forEach(item -> uses.add(new Use(source, item.string("key"))));
        };
    for (Part part : patient.parts()) {
      for (EnvVar variable : part.spec().env()) {
        add.accept("secret", variable.valueFromOrEmpty().json().object("secretKeyRef"));
        add.accept("configmap", variable.valueFromOrEmpty().json().object("configMapKeyRef"));
      }
    }
    for (Volume volume : patient.pod().spec().volumes()) {
      Stream.concat(
              Stream.of(volume.json()),
              volume.json().object("projected").array("sources").objects().stream())
          .forEach(
              holder -> {
                add.accept("secret", holder.object("secret"));
                add.accept("configmap", holder.object("configMap"));
              });
    }
    return uses.build();
  }

  private Finding refused(Part part, String complaint) {
    Quantity limit = part.spec().resources().limits().get("memory");
    if (complaint.contains("memory.") && limit != null && limit.longValue() < LEAST_MEMORY) {
      return withoutRoom(part, limit);
    }
    String why = Words.sentence(complaint.replaceFirst(" \\(pod: .*", ""));
    return complaint.contains("runAsNonRoot") || complaint.contains("non-root policy")
        ? patient.finding(
            PodCode.RUNS_AS_ROOT,
            "Container %s must not run as root, and has no other user by number: %s"
                .formatted(part.name(), why),
            patient.workload().patch(part, Patches.at("securityContext.runAsUser", Json.of(65534))))
        : patient.finding(
            PodCode.CONFIG_REFUSED,
            "Container %s cannot be put together: %s".formatted(part.name(), why),
            "Change that in " + patient.workload() + ".");
  }

  private Finding withoutRoom(Part part, Quantity limit) {
    Matcher mebibytes = Pattern.compile("(\\d{2,4})m?").matcher(limit.toString());
    String meant = mebibytes.matches() ? mebibytes.group(1) + "Mi" : "256Mi";
    return patient.finding(
        PodCode.OUT_OF_MEMORY,
        "Container %s cannot start within its memory limit of %s. A bare number counts bytes, and m thousandths of a byte; a mebibyte is Mi."
            .formatted(part.name(), limit),
        patient.workload().patch(part, Patches.at("resources.limits.memory", Json.of(meant))));
  }
}
