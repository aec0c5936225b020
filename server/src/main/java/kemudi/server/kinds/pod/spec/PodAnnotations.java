package kemudi.server.kinds.pod.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Toleration;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.server.kinds.pod.volume.PathChecks;
import kemudi.server.validation.FieldErrors;

/// The annotations that mean something on a pod, most of them forerunners of fields.
public final class PodAnnotations {
  /// Marks the API's copy of a static pod.
  public static final String MIRROR = "kubernetes.io/config.mirror";

  /// Followed by a container's name.
  public static final String APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/";

  static final String POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod";
  static final String CONTAINER_SECCOMP = "container.seccomp.security.alpha.kubernetes.io/";

  private static final String DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";
  private static final String TOLERATIONS = "scheduler.alpha.kubernetes.io/tolerations";
  private static final String LOCALHOST = "localhost/";

  private PodAnnotations() {}

  /// The `appArmorProfile` or `seccompProfile` that an annotation's value stands for, if any.
  public static Optional<JsonObject> profile(String value) {
    return switch (value) {
      case "runtime/default" -> Optional.of(JsonObject.of("type", "RuntimeDefault"));
      case "unconfined" -> Optional.of(JsonObject.of("type", "Unconfined"));
      default ->
          value.startsWith(LOCALHOST)
              ? Optional.of(
                  JsonObject.of("localhostProfile", value.substring(LOCALHOST.length()))
                      .with("type", "Localhost"))
              : Optional.empty();
    };
  }

  /// Reports at the place of the annotations.
  public static void validate(Map<String, String> annotations, PodSpec spec, FieldErrors errors) {
    annotations.forEach(
        (key, value) -> {
          if (key.equals(MIRROR)) {
            errors
                .key(key)
                .require(
                    !spec.nodeName().isEmpty(),
                    value,
                    "must set spec.nodeName if mirror pod annotation is set");
          } else if (key.equals(DELETION_COST)) {
            errors
                .key(key)
                .require(
                    value.matches("0|-[0-9]{1,10}|[1-9][0-9]{0,9}")
                        && new BigInteger(value).bitLength() < Integer.SIZE,
                    value,
                    "must be a 32bit integer");
          } else if (key.equals(TOLERATIONS) && !value.isEmpty()) {
            tolerations(value, errors);
          } else if (key.equals(POD_SECCOMP) || key.startsWith(CONTAINER_SECCOMP)) {
            errors
                .at(key)
                .require(
                    seccompProfile(value).isPresent(), value, "must be a valid seccomp profile");
            PathChecks.descending(
                seccompProfile(value).orElse(JsonObject.EMPTY).string("localhostProfile"),
                errors.at(key));
          } else if (key.startsWith(APP_ARMOR)) {
            String name = key.substring(APP_ARMOR.length());
            errors
                .key(key)
                .require(
                    Containers.all(spec).stream().anyMatch(each -> each.name().equals(name)),
                    name,
                    "container not found");
            errors
                .key(key)
                .require(
                    value.isEmpty() || profile(value).isPresent(),
                    value,
                    "invalid AppArmor profile name: \"" + value + "\"");
          }
        });
  }

  /// Checks that no annotation contradicts the field that replaced it, given the place of the spec.
  public static void agreeWithFields(
      Map<String, String> annotations, PodSpec spec, FieldErrors errors) {
    JsonObject ofPod = spec.securityContextOrEmpty().json();
    agree(
        seccompProfile(annotations.getOrDefault(POD_SECCOMP, "")),
        ofPod.object("seccompProfile"),
        "seccomp",
        errors.at("securityContext", "seccompProfile"));
    Containers.each(
        spec,
        errors,
        (container, at) -> {
          JsonObject own = container.securityContextOrEmpty().json();
          agree(
              seccompProfile(annotations.getOrDefault(CONTAINER_SECCOMP + container.name(), "")),
              own.object("seccompProfile"),
              "seccomp",
              at.at("securityContext", "seccompProfile"));
          agree(
              profile(annotations.getOrDefault(APP_ARMOR + container.name(), "")),
              (own.has("appArmorProfile") ? own : ofPod).object("appArmorProfile"),
              "apparmor",
              at.at("securityContext", "appArmorProfile"));
        });
  }

  private static void agree(
      Optional<JsonObject> annotated, JsonObject field, String what, FieldErrors errors) {
    if (annotated.isEmpty() || field.isEmpty()) {
      return;
    }
    if (!annotated.get().string("type").equals(field.string("type"))) {
      errors.at("type").forbidden(what + " type in annotation and field must match");
    } else if (!annotated.get().equals(field)) {
      errors.at("localhostProfile").forbidden(what + " profile in annotation and field must match");
    }
  }

  private static Optional<JsonObject> seccompProfile(String value) {
    return profile(value.equals("docker/default") ? "runtime/default" : value);
  }

  private static void tolerations(String text, FieldErrors errors) {
    try {
      if (JsonReader.read(text.getBytes(UTF_8)) instanceof JsonArray list) {
        errors
            .at(TOLERATIONS)
            .each(
                list.objects(),
                (each, at) -> SchedulingChecks.toleration(new Toleration(each), at));
      } else {
        errors.invalid(TOLERATIONS, "must be a JSON list of tolerations");
      }
    } catch (MalformedException e) {
      errors.invalid(TOLERATIONS, String.valueOf(e.getMessage()));
    }
  }
}
