package kemudi.server.kinds.pod.volume;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import kemudi.model.api.core.ConfigMapVolumeSource;
import kemudi.model.api.core.DownwardAPIVolumeFile;
import kemudi.model.api.core.DownwardAPIVolumeSource;
import kemudi.model.api.core.KeyToPath;
import kemudi.model.api.core.ProjectedVolumeSource;
import kemudi.model.api.core.SecretVolumeSource;
import kemudi.server.validation.FieldErrors;

/// Checks the volumes whose files the node writes: from Secrets, ConfigMaps, tokens and the pod
/// itself.
final class ProjectionChecks {
  private ProjectionChecks() {}

  static void secret(SecretVolumeSource source, FieldErrors errors) {
    errors.at("secretName").requireSet(source.secretName());
    PathChecks.mode(source.defaultMode(), errors.at("defaultMode"));
    errors.at("items").each(source.items(), ProjectionChecks::item);
  }

  static void configMap(ConfigMapVolumeSource source, FieldErrors errors) {
    errors.at("name").requireSet(source.name());
    PathChecks.mode(source.defaultMode(), errors.at("defaultMode"));
    errors.at("items").each(source.items(), ProjectionChecks::item);
  }

  static void downward(DownwardAPIVolumeSource source, FieldErrors errors) {
    PathChecks.mode(source.defaultMode(), errors.at("defaultMode"));
    source.items().forEach(file -> DownwardChecks.file(file, errors));
  }

  static void projected(ProjectedVolumeSource volume, FieldErrors errors) {
    PathChecks.mode(volume.defaultMode(), errors.at("defaultMode"));
    Set<String> paths = new HashSet<>();
    BiConsumer<String, String> occupy =
        (path, culprit) ->
            errors.require(
                path.isEmpty() || paths.add(path), culprit, "conflicting duplicate paths");
    errors
        .at("sources")
        .each(
            volume.sources(),
            (source, at) -> {
              if (source.secret() != null) {
                keys(
                    source.secretOrEmpty().name(),
                    source.secretOrEmpty().items(),
                    occupy,
                    at.at("secret"));
              }
              if (source.configMap() != null) {
                keys(
                    source.configMapOrEmpty().name(),
                    source.configMapOrEmpty().items(),
                    occupy,
                    at.at("configMap"));
              }
              for (DownwardAPIVolumeFile file : source.downwardAPIOrEmpty().items()) {
                DownwardChecks.file(file, at.at("downwardAPI"));
                occupy.accept(file.path(), file.path());
              }
              if (source.serviceAccountToken() != null) {
                long seconds = source.serviceAccountTokenOrEmpty().expirationSecondsOr(0);
                FieldErrors expiry = at.at("serviceAccountToken", "expirationSeconds");
                expiry.require(
                    seconds >= 600, seconds, "may not specify a duration less than 10 minutes");
                expiry.require(
                    seconds <= 1L << 32,
                    seconds,
                    "may not specify a duration larger than 2^32 seconds");
                PathChecks.projected(source.serviceAccountTokenOrEmpty().path(), errors.at("path"));
              }
              if (source.json().size() > 1) {
                at.forbidden("may not specify more than 1 volume type per source");
              }
            });
  }

  private static void keys(
      String name, List<KeyToPath> items, BiConsumer<String, String> occupy, FieldErrors errors) {
    errors.at("name").requireSet(name);
    errors
        .at("items")
        .each(
            items,
            (item, at) -> {
              item(item, at);
              occupy.accept(item.path(), name);
            });
  }

  private static void item(KeyToPath item, FieldErrors errors) {
    errors.at("key").requireSet(item.key());
    PathChecks.projected(item.path(), errors.at("path"));
    PathChecks.mode(item.mode(), errors.at("mode"));
  }
}
