package kemudi.node.builds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import kemudi.model.api.core.Pod;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.build.BuildPods;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.context.Needs;
import kemudi.node.context.NodeContext;
import kemudi.node.runtime.Cri;

/// Turns the container of a build's pod into one that can build.
///
/// Of the machine it sees the programs and its namespace's cache, and nothing else: buildah reads
/// whatever path a Dockerfile names. It may make namespaces and mounts, which buildah needs in
/// order to run each step in a container of its own.
public final class BuildContainers {
  /// What a node needs in order to build.
  public static final List<Needs.Tool> TOOLS =
      List.of(Needs.Tool.of("buildah", "buildah"), Needs.Tool.of("git", "git"));

  private static final List<String> PROGRAMS = List.of("/usr", "/bin", "/sbin", "/lib", "/lib64");
  private static final Path AUTHORITIES = Path.of("/etc/ssl/certs/ca-certificates.crt");

  private final NodeContext context;
  private final BuildCaches caches;
  private final Supplier<Set<String>> registryHosts;

  /// `registryHosts` gives the names that mean the cluster's registry.
  public BuildContainers(
      NodeContext context, BuildCaches caches, Supplier<Set<String>> registryHosts) {
    this.context = context;
    this.caches = caches;
    this.registryHosts = registryHosts;
  }

  /// The [#TOOLS], if this node has ever been given a build.
  public static List<Needs.Tool> wishes(Layout layout) {
    return Files.isDirectory(BuildCaches.root(layout)) ? TOOLS : List.of();
  }

  public Cri.ContainerConfig equip(Pod pod, Cri.ContainerConfig usual) throws IOException {
    Optional<Build> order =
        BuildPods.order(pod).filter(_ -> usual.getMetadata().getName().equals(BuildPods.CONTAINER));
    if (order.isEmpty()) {
      return usual;
    }
    Map<String, Path> volumes = new TreeMap<>();
    usual
        .getMountsList()
        .forEach(mount -> volumes.put(mount.getContainerPath(), Path.of(mount.getHostPath())));
    Path folder = requireNonNull(volumes.get(BuildPods.path(BuildPods.SETTINGS)));
    Settings settings = Settings.current(Settings.informer(context.informers()));
    Registries registries = new Registries(registryHosts.get(), settings);
    Recipe recipe = new Recipe(order.get(), registries);
    for (var file : files(recipe, registries, volumes, settings).entrySet()) {
      SafeFiles.writeSecret(folder.resolve(file.getKey()), file.getValue());
    }

    Cri.ContainerConfig.Builder config =
        usual.toBuilder()
            .clearCommand()
            .clearArgs()
            .clearVariables()
            .addAllCommand(
                List.of(
                    "/pause",
                    "-g",
                    "--",
                    "/bin/bash",
                    BuildPods.path(BuildPods.SETTINGS) + "/build.sh"))
            .addMounts(mount(caches.of(pod.namespace()), "/var/lib/containers").setReadonly(false))
            .addMounts(mount(folder.resolve("containers"), "/etc/containers").setReadonly(false))
            .addMounts(mount(folder.resolve("authorities.pem"), AUTHORITIES.toString()));
    PROGRAMS.stream()
        .map(Path::of)
        .filter(Files::isDirectory)
        .forEach(path -> config.addMounts(mount(path, path.toString())));
    // Any other variable, such as one that a webhook injected, could steer the shell.
    usual.getVariablesList().stream()
        .filter(
            each ->
                each.getKey().startsWith(BuildPods.ENV_PREFIX)
                    || each.getKey().startsWith(BuildPods.ARG_PREFIX))
        .forEach(config::addVariables);
    recipe
        .variables(context.name())
        .forEach(
            (name, value) ->
                config.addVariables(Cri.Variable.newBuilder().setKey(name).setValue(value)));
    Cri.Profile unconfined = Cri.Profile.newBuilder().setType(Cri.Profile.Type.UNCONFINED).build();
    config
        .getLinuxBuilder()
        .getSecurityBuilder()
        .setRunAsUser(Cri.Int64Value.getDefaultInstance())
        .setRunAsGroup(Cri.Int64Value.getDefaultInstance())
        .setCapabilities(Cri.ContainerSecurity.Capabilities.newBuilder().addAdd("SYS_ADMIN"))
        .setSeccomp(unconfined)
        .setAppArmor(unconfined);
    return config.build();
  }

  private static Map<String, String> files(
      Recipe recipe, Registries registries, Map<String, Path> volumes, Settings settings)
      throws IOException {
    Path account = requireNonNull(volumes.get(BuildPods.path(BuildPods.ACCOUNT)));
    List<JsonObject> logins = new ArrayList<>();
    for (var volume : volumes.entrySet()) {
      if (volume.getKey().startsWith(BuildPods.path(BuildPods.LOGIN))) {
        logins.add(logins(volume.getValue()));
      }
    }
    Map<String, String> files = new HashMap<>(recipe.lists());
    files.put("build.sh", resource("build.sh"));
    files.put("source.sh", resource("source.sh"));
    files.put("containerfile.sh", resource("containerfile.sh"));
    files.put(
        "authorities.pem",
        String.join(
            "\n",
            text(AUTHORITIES),
            settings.get(Setting.PULL_AUTHORITIES),
            text(account.resolve("ca.crt"))));
    files.put(
        "containers/auth.json", Registries.auth(text(account.resolve("token")), logins).toString());
    files.put("containers/registries.conf", registries.conf(recipe.from()));
    files.put("containers/containers.conf", resource("containers.conf"));
    files.put("containers/policy.json", "{\"default\": [{\"type\": \"insecureAcceptAnything\"}]}");
    files.put("containers/mounts.conf", "");
    return files;
  }

  /// The logins of a pull or push Secret, by registry.
  private static JsonObject logins(Path secret) throws IOException {
    String current = text(secret.resolve(".dockerconfigjson"));
    try {
      return current.isEmpty()
          ? JsonReader.readObject(text(secret.resolve(".dockercfg")))
          : JsonReader.readObject(current).object("auths");
    } catch (MalformedException e) {
      throw new Problem(
          "build-login",
          "The build's pullSecret or pushSecret holds no Docker configuration",
          "Make it with `kubectl create secret docker-registry`.",
          e);
    }
  }

  private static Cri.Mount.Builder mount(Path from, String to) {
    return Cri.Mount.newBuilder()
        .setHostPath(from.toString())
        .setContainerPath(to)
        .setReadonly(true);
  }

  private static String text(Path file) throws IOException {
    return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = requireNonNull(BuildContainers.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
