package kemudi.node.pods.volumes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import kemudi.model.api.core.ConfigMapProjection;
import kemudi.model.api.core.DownwardAPIVolumeFile;
import kemudi.model.api.core.KeyToPath;
import kemudi.model.api.core.PodSecurityContext;
import kemudi.model.api.core.ProjectedVolumeSource;
import kemudi.model.api.core.SecretProjection;
import kemudi.model.api.core.ServiceAccountTokenProjection;
import kemudi.model.api.core.Volume;
import kemudi.model.api.core.VolumeProjection;
import kemudi.model.json.JsonObject;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.pods.sources.DownwardApi;
import kemudi.node.pods.sources.Sources;

/// Works out the files of a `configMap`, `secret`, `downwardAPI` or `projected` volume. The first
/// three are each a projection with one source.
record Projection(
    Sources sources, DownwardApi self, Function<ServiceAccountTokenProjection, String> tokens) {
  private static final int DEFAULT_MODE = 0644;

  /// The volume as a projection, if it is of these kinds.
  static Optional<ProjectedVolumeSource> of(Volume volume) {
    JsonObject json = volume.json();
    for (String kind : List.of("configMap", "secret", "downwardAPI")) {
      if (json.has(kind)) {
        JsonObject source = json.object(kind);
        JsonObject named =
            source.has("secretName") ? source.with("name", source.string("secretName")) : source;
        return Optional.of(
            new ProjectedVolumeSource(source)
                .withSources(List.of(new VolumeProjection(JsonObject.of(kind, named)))));
      }
    }
    return Optional.ofNullable(volume.projected());
  }

  Map<String, ProjectedFile> files(ProjectedVolumeSource volume) {
    int mode = volume.defaultModeOr(DEFAULT_MODE);
    Map<String, ProjectedFile> files = new TreeMap<>();
    for (VolumeProjection source : volume.sources()) {
      if (source.configMap() != null) {
        ConfigMapProjection from = source.configMapOrEmpty();
        files.putAll(
            keys(
                "configmap",
                from.name(),
                sources.configMap(from.name()),
                from.items(),
                from.optionalOr(false),
                mode));
      } else if (source.secret() != null) {
        SecretProjection from = source.secretOrEmpty();
        files.putAll(
            keys(
                "secret",
                from.name(),
                sources.secret(from.name()),
                from.items(),
                from.optionalOr(false),
                mode));
      } else if (source.downwardAPI() != null) {
        for (DownwardAPIVolumeFile item : source.downwardAPIOrEmpty().items()) {
          String text =
              item.fieldRef() != null
                  ? self.field(item.fieldRefOrEmpty())
                  : self.resource(item.resourceFieldRefOrEmpty(), "");
          files.put(item.path(), ProjectedFile.of(text.getBytes(UTF_8), item.modeOr(mode)));
        }
      } else if (source.serviceAccountToken() != null) {
        files.put(
            source.serviceAccountTokenOrEmpty().path(),
            token(source.serviceAccountTokenOrEmpty(), mode));
      } else if (!source.json().isEmpty()) {
        throw Refusal.ofConfig("kemudi cannot project a " + source.json().keyAt(0));
      }
    }
    return files;
  }

  private static Map<String, ProjectedFile> keys(
      String kind,
      String name,
      Optional<Map<String, byte[]>> found,
      List<KeyToPath> items,
      boolean optional,
      int mode) {
    if (found.isEmpty() && !optional) {
      throw Refusal.ofConfig(kind + " \"" + name + "\" not found");
    }
    Map<String, byte[]> data = found.orElse(Map.of());
    Map<String, ProjectedFile> files = new TreeMap<>();
    if (items.isEmpty()) {
      data.forEach((key, content) -> files.put(key, ProjectedFile.of(content, mode)));
    }
    for (KeyToPath item : items) {
      byte[] content = data.get(item.key());
      if (content != null) {
        files.put(item.path(), ProjectedFile.of(content, item.modeOr(mode)));
      } else if (!optional) {
        throw Refusal.ofConfig(
            (kind.equals("secret")
                    ? "references non-existent secret key: "
                    : "configmap references non-existent config key: ")
                + item.key());
      }
    }
    return files;
  }

  /// A token is for its owner alone, if it is known who will read it.
  private ProjectedFile token(ServiceAccountTokenProjection wanted, int mode) {
    PodSecurityContext shared = self.pod().spec().securityContextOrEmpty();
    Set<Long> users =
        Member.allOf(self.pod()).stream()
            .filter(member -> member.role() != Member.Role.EPHEMERAL)
            .map(
                member ->
                    member.spec().securityContextOrEmpty().runAsUserOr(shared.runAsUserOr(-1)))
            .collect(Collectors.toSet());
    OptionalLong owner =
        users.size() == 1 && !users.contains(-1L)
            ? OptionalLong.of(users.iterator().next())
            : OptionalLong.empty();
    return new ProjectedFile(
        ByteBuffer.wrap(tokens.apply(wanted).getBytes(UTF_8)),
        owner.isPresent() || shared.fsGroup() != null ? 0600 : mode,
        owner);
  }
}
