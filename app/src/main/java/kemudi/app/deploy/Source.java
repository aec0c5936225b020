package kemudi.app.deploy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import kemudi.model.build.GitUrls;
import kemudi.model.lifecycle.Problem;

/// What is to be deployed.
public sealed interface Source {
  record Folder(Path path) implements Source {}

  /// The ref is "" for the default branch.
  record Git(String url, String ref) implements Source {}

  record Image(String name) implements Source {}

  /// A folder that exists wins, since `web` could also be an image.
  static Source parse(String word) throws IOException {
    if (!word.isEmpty() && Files.isDirectory(Path.of(word))) {
      return new Folder(Path.of(word).toRealPath());
    }
    String[] parts = word.split("#", 2);
    if (word.contains("://")
        || word.matches("[^/:]+@[^/:]+(?<!@sha256):.*")
        || parts[0].matches(".*:.*\\.git")) {
      if (GitUrls.isRemote(parts[0])) {
        return new Git(parts[0], parts.length > 1 ? parts[1] : "");
      }
      throw new Problem(
          "bad-source",
          "Cannot clone " + GitUrls.shown(word),
          "Give an http, https, ssh or git URL. For files of this machine, give their folder.");
    }
    if (!word.matches("\\w[\\w.:/@-]*") || word.endsWith("/")) {
      throw new Problem(
          "bad-source",
          "There is no folder \"" + word + "\"",
          "Give a folder, a git URL or an image.");
    }
    return new Image(word);
  }

  /// The app's name if none is given: the last part of the source's, as far as a Service's can be
  /// it.
  default String usualName() {
    String last =
        switch (this) {
          case Folder(Path path) -> Objects.toString(path.getFileName(), "");
          case Git(String url, _) ->
              url.replaceFirst("(\\.git)?/*$", "").replaceFirst(".*[/:]", "");
          case Image(String name) -> name.replaceFirst(".*/", "").replaceFirst("[:@].*", "");
        };
    String name =
        last.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceFirst("^-", "");
    String lettered = name.matches("[a-z].*") ? name : "app-" + name;
    return lettered
        .substring(0, Math.min(lettered.length(), App.LONGEST_NAME))
        .replaceFirst("-+$", "");
  }
}
