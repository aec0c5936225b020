package kemudi.node.builds;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildPostCommitSpec;
import kemudi.model.api.openshift.build.BuildSpec;
import kemudi.model.api.openshift.build.ConfigMapBuildSource;
import kemudi.model.api.openshift.build.DockerBuildStrategy;
import kemudi.model.api.openshift.build.GitBuildSource;
import kemudi.model.api.openshift.build.SecretBuildSource;
import kemudi.model.build.BuildImages;
import kemudi.model.build.Builds;
import kemudi.model.build.GitUrls;

/// A Build as `build.sh` reads it: texts in variables, and lists in files of NUL-ended words.
/// Neither is ever read as shell code.
record Recipe(Build build, Registries registries) {
  /// The builder or base image, or "".
  String from() {
    return Builds.from(build.spec().strategy()).map(ObjectReference::name).orElse("");
  }

  Map<String, String> variables(String node) {
    BuildSpec spec = build.spec();
    GitBuildSource git = spec.source().gitOrEmpty();
    DockerBuildStrategy docker = spec.strategy().dockerStrategyOrEmpty();
    String commit = spec.revisionOrEmpty().gitOrEmpty().commit();
    Map<String, String> variables = new TreeMap<>();
    variables.put("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin");
    variables.put("NODE", node);
    variables.put("SOURCE_TYPE", spec.source().type());
    variables.put("REPOSITORY", git.uri());
    variables.put("REPOSITORY_SHOWN", GitUrls.shown(git.uri()));
    variables.put("REF", commit.isEmpty() ? git.ref() : commit);
    variables.put(
        "REPOSITORY_PROXY", git.uri().startsWith("https:") ? git.httpsProxy() : git.httpProxy());
    variables.put("REPOSITORY_NO_PROXY", git.noProxy());
    variables.put("AS_FILE", spec.source().binaryOrEmpty().asFile());
    variables.put("CONTEXT_DIR", spec.source().contextDir());
    variables.put("STRATEGY", spec.strategy().type());
    variables.put("FROM", from());
    variables.put("DOCKERFILE", spec.source().dockerfile());
    variables.put("DOCKERFILE_PATH", docker.dockerfilePath());
    variables.put("NO_CACHE", Boolean.toString(docker.noCache()));
    variables.put("SCRIPTS", spec.strategy().sourceStrategyOrEmpty().scripts());
    variables.put(
        "HOOK_USES_ENTRYPOINT",
        Boolean.toString(
            spec.postCommit().script().isEmpty() && spec.postCommit().command().isEmpty()));
    variables.put("OUTPUT", registries.reachable(BuildImages.output(build)));
    variables.put("REGISTRY_PROXY", registries.proxy());
    variables.put("REGISTRY_NO_PROXY", registries.noProxy());
    return variables;
  }

  Map<String, String> lists() {
    BuildSpec spec = build.spec();
    return Map.of(
        "env", words(Builds.env(spec.strategy()).stream().map(EnvVar::name)),
        "args",
            words(spec.strategy().dockerStrategyOrEmpty().buildArgs().stream().map(EnvVar::name)),
        "labels",
            words(
                spec.output().imageLabels().stream()
                    .map(label -> label.name() + "=" + label.value())),
        "inputs",
            words(
                Stream.concat(
                    spec.source().secrets().stream().map(SecretBuildSource::destinationDir),
                    spec.source().configMaps().stream().map(ConfigMapBuildSource::destinationDir))),
        "hook", words(hook(spec.postCommit())));
  }

  private static Stream<String> hook(BuildPostCommitSpec hook) {
    List<String> command =
        hook.script().isEmpty()
            ? hook.command()
            : List.of("/bin/sh", "-c", hook.script(), "/bin/sh");
    return Stream.concat(command.stream(), hook.args().stream());
  }

  private static String words(Stream<String> words) {
    return words.map(word -> word + "\0").collect(Collectors.joining());
  }
}
