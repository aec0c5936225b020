package kemudi.app.login;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import kemudi.app.machine.FileFailures;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.json.YamlReader;
import kemudi.model.json.YamlWriter;
import kemudi.model.pki.Identity;

/// Puts our logins into people's homes and takes them out again. A file that cannot be understood
/// is left as it is, with a warning: the cluster works without it.
public final class Logins {
  private static final String KUBECONFIG = ".kube/config";
  private static final String DOCKER_CONFIG = ".docker/config.json";

  private final Layout layout;
  private final Consumer<String> notes;

  public Logins(Layout layout, Consumer<String> notes) {
    this.layout = layout;
    this.notes = notes;
  }

  /// Adds the administrator's context, and a registry login unless the token is empty.
  public void add(Home home, Kubeconfig admin, String registryToken) throws IOException {
    Set<Path> homes = homes();
    if (homes.add(home.folder())) {
      SafeFiles.write(
          homesFile(layout),
          JsonArray.ofStrings(homes.stream().map(Path::toString).toList()) + "\n");
    }
    edit(
        home,
        KUBECONFIG,
        YamlWriter::text,
        "Use --kubeconfig "
            + Kubeconfig.adminFile(layout)
            + ", or mend it and run `kemudi up` again.",
        config -> {
          if (Kubeconfig.isTakenByAnother(config)) {
            throw new MalformedException(
                "its cluster \"" + Kubeconfig.NAME + "\" is on another machine");
          }
          JsonObject merged = admin.addTo(config);
          String current = merged.string("current-context");
          if (!current.equals(Kubeconfig.NAME)) {
            notes.accept(
                "kubectl stays on context "
                    + current
                    + "; switch with `kubectl config use-context "
                    + Kubeconfig.NAME
                    + "`.");
          }
          return merged;
        });
    if (!registryToken.isEmpty()) {
      edit(
          home,
          DOCKER_CONFIG,
          DockerConfig::text,
          "To push to " + DockerConfig.REGISTRY + ", mend it and run `kemudi up` again.",
          config -> DockerConfig.addTo(config, registryToken));
    }
  }

  /// Gives a new certificate to each home that has been given, and still holds, the old one.
  public void renewAll(Identity old, Identity fresh) throws IOException {
    for (Path folder : homes()) {
      renew(new Home(folder), old, fresh);
    }
  }

  /// The same, for one home.
  public void renew(Home home, Identity old, Identity fresh) {
    if (Files.exists(home.folder().resolve(KUBECONFIG))) {
      edit(
          home,
          KUBECONFIG,
          YamlWriter::text,
          "Mend it and run `kemudi up` again.",
          config -> Kubeconfig.renewIn(config, old, fresh));
    }
  }

  /// Takes ours out of every home that has been given them.
  public void removeAll() throws IOException {
    for (Path folder : homes()) {
      if (Files.isDirectory(folder)) {
        Home home = new Home(folder);
        edit(
            home,
            KUBECONFIG,
            YamlWriter::text,
            "Take out the entries named " + Kubeconfig.NAME + " by hand.",
            config -> Kubeconfig.isTakenByAnother(config) ? config : Kubeconfig.removeFrom(config));
        edit(
            home,
            DOCKER_CONFIG,
            DockerConfig::text,
            "Take out " + DockerConfig.REGISTRY + " by hand.",
            DockerConfig::removeFrom);
      }
    }
  }

  private void edit(
      Home home,
      String name,
      Function<JsonObject, String> writer,
      String advice,
      UnaryOperator<JsonObject> change) {
    try {
      home.edit(
          name,
          bytes -> {
            JsonObject before = parse(bytes);
            JsonObject after = change.apply(before);
            return after.equals(before) ? Optional.empty() : Optional.of(writer.apply(after));
          });
    } catch (IOException | MalformedException e) {
      String why = e instanceof IOException failure ? FileFailures.reason(failure) : e.getMessage();
      notes.accept(
          "Warning: " + home.folder().resolve(name) + " is left as it was: " + why + ". " + advice);
    }
  }

  /// Refuses whatever writing the tree back would lose.
  private static JsonObject parse(byte[] bytes) {
    List<Json> documents =
        YamlReader.readAll(
            bytes,
            key -> {
              throw new MalformedException(key + " is given twice");
            });
    if (documents.size() > 1) {
      throw new MalformedException("it holds " + documents.size() + " documents");
    }
    return documents.isEmpty() ? JsonObject.EMPTY : JsonReader.expectObject(documents.getFirst());
  }

  /// Lists the homes that have been given our logins.
  public static Path homesFile(Layout layout) {
    return layout.config().resolve("logins.json");
  }

  private Set<Path> homes() throws IOException {
    Set<Path> homes = new TreeSet<>();
    try {
      if (Files.exists(homesFile(layout))
          && JsonReader.read(Files.readAllBytes(homesFile(layout))) instanceof JsonArray folders) {
        folders.strings().forEach(folder -> homes.add(Path.of(folder)));
      }
    } catch (MalformedException _) {
      notes.accept(
          "Warning: "
              + homesFile(layout)
              + " is damaged, so `kemudi reset` may leave earlier logins behind.");
    }
    return homes;
  }
}
