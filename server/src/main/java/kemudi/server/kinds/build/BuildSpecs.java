package kemudi.server.kinds.build;

import java.util.List;
import java.util.regex.Pattern;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.build.BuildSource;
import kemudi.model.api.openshift.build.BuildSpec;
import kemudi.model.api.openshift.build.BuildStrategy;
import kemudi.model.api.openshift.build.DockerBuildStrategy;
import kemudi.model.api.openshift.build.SourceBuildStrategy;
import kemudi.model.build.Builds;
import kemudi.model.build.GitUrls;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;

/// What Builds and BuildConfigs have in common. These checks keep a field from being read as an
/// option, a path of the node or a further line of a Containerfile.
final class BuildSpecs {
  private static final int LONGEST_DOCKERFILE = 60_000;
  private static final String TAG = "\\w[\\w.-]{0,127}";
  private static final String DIGEST = "sha256:[0-9a-f]{64}";
  private static final String STREAM = "[a-z0-9][a-z0-9._-]*";
  private static final Pattern IMAGE =
      Pattern.compile(
          "([a-zA-Z0-9][a-zA-Z0-9.-]*(:\\d+)?/)?[a-z0-9][a-z0-9._/-]*(:"
              + TAG
              + ")?(@"
              + DIGEST
              + ")?");
  private static final Pattern REF =
      Pattern.compile("[^-+\\s:~^?*\\[\\\\\\p{Cntrl}][^\\s:~^?*\\[\\\\\\p{Cntrl}]*");
  private static final Pattern NAME = Pattern.compile("[a-zA-Z_][\\w.-]*");

  private BuildSpecs() {}

  static BuildSpec withDefaults(BuildSpec spec) {
    BuildSpec typed =
        spec.editStrategy(BuildSpecs::withDefaults).editSource(BuildSpecs::withDefaults);
    return spec.output().to() == null
        ? typed
        : typed.editOutput(output -> output.editTo(BuildSpecs::withDefaults));
  }

  private static BuildStrategy withDefaults(BuildStrategy strategy) {
    if (strategy.sourceStrategy() != null) {
      return strategy
          .withType("Source")
          .editSourceStrategy(source -> source.editFrom(BuildSpecs::withDefaults));
    }
    if (strategy.dockerStrategy() == null && !strategy.type().equals("Docker")) {
      return strategy;
    }
    return strategy
        .withType("Docker")
        .editDockerStrategy(
            docker -> docker.from() == null ? docker : docker.editFrom(BuildSpecs::withDefaults));
  }

  private static BuildSource withDefaults(BuildSource source) {
    if (source.git() != null) {
      return source.withType("Git");
    }
    if (source.binary() != null || source.type().equals("Binary")) {
      return source.withType("Binary").withBinary(source.binaryOrEmpty());
    }
    return source.withType(source.dockerfile().isEmpty() ? "None" : "Dockerfile");
  }

  private static ObjectReference withDefaults(ObjectReference image) {
    String kind = image.kind().isEmpty() ? "ImageStreamTag" : image.kind();
    boolean untagged = kind.equals("ImageStreamTag") && image.name().matches(STREAM);
    return image.withKind(kind).withName(image.name() + (untagged ? ":latest" : ""));
  }

  static void validate(BuildSpec spec, FieldErrors errors) {
    source(spec.source(), errors.at("source"));
    strategy(spec.strategy(), errors.at("strategy"));
    if (spec.output().to() != null) {
      image(spec.output().toOrEmpty(), errors.at("output", "to"), "DockerImage", "ImageStreamTag");
    }
    errors
        .at("output", "imageLabels")
        .each(
            spec.output().imageLabels(),
            (label, at) ->
                at.at("name")
                    .require(
                        label.name().matches("\\w[\\w./-]*"),
                        label.name(),
                        "must be letters, digits, '.', '/', '_' and '-'"));
    errors
        .at("completionDeadlineSeconds")
        .requireInRange(spec.completionDeadlineSeconds(), 0, Integer.MAX_VALUE);
    errors
        .at("postCommit")
        .require(
            spec.postCommit().script().isEmpty() || spec.postCommit().command().isEmpty(),
            spec.postCommit(),
            "cannot use command and script together");
    if (!spec.serviceAccount().isEmpty()) {
      errors.at("serviceAccount").requireName(spec.serviceAccount(), NameRule.DNS_SUBDOMAIN);
    }
    String commit = spec.revisionOrEmpty().gitOrEmpty().commit();
    ref(commit, errors.at("revision", "git", "commit"));
    if (spec.json().toString().contains("\\u0000")) {
      errors.forbidden("no field may hold a NUL character");
    }
  }

  private static void source(BuildSource source, FieldErrors errors) {
    if (source.git() != null) {
      String uri = source.gitOrEmpty().uri();
      FieldErrors at = errors.at("git", "uri");
      if (at.requireSet(uri)) {
        at.require(
            GitUrls.isRemote(uri),
            GitUrls.shown(uri),
            "must be an http, https, ssh or git URL; to build files of this machine, upload them with `oc start-build --from-dir`");
      }
      ref(source.gitOrEmpty().ref(), errors.at("git", "ref"));
      if (source.binary() != null) {
        errors.at("binary").forbidden("may not be set when git is also set");
      }
    }
    String file = source.binaryOrEmpty().asFile();
    errors
        .at("binary", "asFile")
        .require(
            !file.contains("/") && !file.equals(".") && !file.equals(".."),
            file,
            "must be the name of a file, with no folder");
    inside(source.contextDir().replaceFirst("^/+", ""), errors.at("contextDir"));
    errors.at("dockerfile").requireAtMostBytes(source.dockerfile(), LONGEST_DOCKERFILE);
    errors
        .at("secrets")
        .each(
            source.secrets(),
            (secret, at) -> {
              at.at("secret", "name")
                  .requireSetName(secret.secret().name(), NameRule.DNS_SUBDOMAIN);
              inside(secret.destinationDir(), at.at("destinationDir"));
            });
    errors
        .at("configMaps")
        .each(
            source.configMaps(),
            (map, at) -> {
              at.at("configMap", "name")
                  .requireSetName(map.configMap().name(), NameRule.DNS_SUBDOMAIN);
              inside(map.destinationDir(), at.at("destinationDir"));
            });
    if (!source.images().isEmpty()) {
      errors
          .at("images")
          .forbidden("kemudi does not take source from images; use COPY --from in a Dockerfile");
    }
  }

  private static void strategy(BuildStrategy strategy, FieldErrors errors) {
    if (strategy.json().without("type").size() > 1) {
      errors.forbidden("must provide a value for exactly one of sourceStrategy and dockerStrategy");
    } else if (errors.at("type").requireOneOf(strategy.type(), "Docker", "Source")) {
      FieldErrors at =
          errors.at(strategy.type().equals("Source") ? "sourceStrategy" : "dockerStrategy");
      Builds.from(strategy)
          .ifPresent(
              from ->
                  image(from, at.at("from"), "DockerImage", "ImageStreamImage", "ImageStreamTag"));
      DockerBuildStrategy docker = strategy.dockerStrategyOrEmpty();
      SourceBuildStrategy source = strategy.sourceStrategyOrEmpty();
      if (strategy.type().equals("Source") && strategy.sourceStrategy() == null) {
        at.required("");
      }
      at.at("env").each(Builds.env(strategy), BuildSpecs::variable);
      at.at("buildArgs").each(docker.buildArgs(), BuildSpecs::variable);
      inside(docker.dockerfilePath(), at.at("dockerfilePath"));
      at.at("scripts")
          .require(
              source.scripts().matches("(image:///[\\w./-]*)?"),
              source.scripts(),
              "must name a folder of the builder, such as image:///usr/libexec/s2i");
      if (!docker.volumes().isEmpty() || !source.volumes().isEmpty()) {
        at.at("volumes")
            .forbidden(
                "kemudi mounts no volumes in a build; use source.secrets or source.configMaps");
      }
    }
  }

  private static void variable(EnvVar variable, FieldErrors errors) {
    errors
        .at("name")
        .require(
            NAME.matcher(variable.name()).matches(),
            variable.name(),
            "must be letters, digits, '_', '.' and '-', and not start with a digit");
  }

  private static void ref(String ref, FieldErrors errors) {
    errors.require(
        ref.isEmpty() || REF.matcher(ref).matches(), ref, "must be a branch, a tag or a commit");
  }

  private static void inside(String path, FieldErrors errors) {
    errors.require(
        !path.startsWith("/") && !List.of(path.split("/", -1)).contains(".."),
        path,
        "must be a relative path that stays inside the source");
  }

  static void image(ObjectReference image, FieldErrors errors, String... kinds) {
    String name = image.name();
    FieldErrors at = errors.at("name");
    if (errors.at("kind").requireOneOf(image.kind(), kinds) && at.requireSet(name)) {
      switch (image.kind()) {
        case "ImageStreamTag" ->
            at.require(
                name.matches(STREAM + ":" + TAG),
                name,
                "ImageStreamTag object references must be in the form <name>:<tag>");
        case "ImageStreamImage" ->
            at.require(
                name.matches(STREAM + "@" + DIGEST),
                name,
                "ImageStreamImage object references must be in the form <name>@<id>");
        default ->
            at.require(
                IMAGE.matcher(name).matches(),
                name,
                "name is not a valid Docker pull specification");
      }
    }
    if (!image.namespace().isEmpty()) {
      errors.at("namespace").requireName(image.namespace(), NameRule.DNS_LABEL);
    }
  }

  static List<String> warnings(BuildSpec spec) {
    return spec.strategy().sourceStrategyOrEmpty().incremental()
        ? List.of(
            "spec.strategy.sourceStrategy.incremental: kemudi does not run save-artifacts, so each build assembles afresh")
        : List.of();
  }

  /// Where the source comes from, as a table shows it.
  static String origin(BuildSpec spec) {
    String commit = spec.revisionOrEmpty().gitOrEmpty().commit();
    String version =
        commit.isEmpty()
            ? spec.source().gitOrEmpty().ref()
            : commit.substring(0, Math.min(7, commit.length()));
    return spec.source().type() + (version.isEmpty() ? "" : "@" + version);
  }
}
