package kemudi.app.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.build.BinaryBuildSource;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildRequest;
import kemudi.model.api.openshift.build.BuildSource;
import kemudi.model.api.openshift.build.BuildStatus;
import kemudi.model.build.Builds;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Listing;
import kemudi.model.client.Query;
import kemudi.model.client.RemoteClient;
import kemudi.model.client.Verb;
import kemudi.model.client.Watch;
import kemudi.model.host.Program;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.selector.Selector;

/// Builds an app's image, and shows the build's log as it comes.
record Building(RemoteClient client, App app, Consumer<String> log) {
  /// A build may be silent, or wait for its turn, for a long time.
  private static final Duration PATIENCE = Duration.ofDays(1);

  private static final String NOT_ROLLED_OUT =
      "Nothing was rolled out. Mend that and deploy again.";

  /// Each returns the image by digest.
  String fromFolder(Path folder, Optional<String> builder)
      throws IOException, InterruptedException {
    FolderArchive archive = new FolderArchive(folder);
    Optional<String> used =
        archive.hasDockerfile() ? Optional.empty() : builder.or(this::lastBuilder);
    if (used.isEmpty() && !archive.hasDockerfile()) {
      throw new Problem(
          "no-dockerfile",
          folder + " has no Dockerfile or Containerfile",
          "Add one, or name a source-to-image builder with --builder IMAGE.");
    }
    App.apply(client, app.buildConfig(BuildSource.EMPTY.withBinary(BinaryBuildSource.EMPTY), used));
    Path scratch = Files.createTempDirectory(Path.of("/var/tmp"), "kemudi-deploy-");
    InputStream packed;
    try {
      packed = Files.newInputStream(archive.packInto(scratch));
    } finally {
      SafeFiles.deleteTree(
          scratch); // the open file lasts, and an interrupted upload leaves nothing
    }
    try (packed) {
      log.accept("Uploading " + folder + "...");
      return follow(uploadTellingDelays(packed));
    }
  }

  /// The server takes the source only once the build runs, and answers nothing until then.
  private Build uploadTellingDelays(InputStream packed) throws IOException, InterruptedException {
    Thread teller = Thread.ofVirtual().start(this::tellDelays);
    try {
      return upload(packed);
    } finally {
      teller.interrupt();
      teller.join();
    }
  }

  private void tellDelays() {
    Query ours =
        Query.in(app.key().namespace())
            .withLabels(Selector.parse(Builds.CONFIG_NAME + "=" + app.key().name()));
    Consumer<Build> teller = delayTeller();
    try {
      while (true) {
        Listing<Build> builds = client.list(Build.TYPE, ours);
        builds.items().forEach(teller);
        try (Watch watch = client.watch(Build.TYPE, ours, builds.resourceVersion())) {
          watch.next();
        }
      }
    } catch (InterruptedException | Stopped | ApiException _) {
      // The upload has ended, or meets the same trouble and reports it.
    }
  }

  /// Says each reason why a build waits, once.
  private Consumer<Build> delayTeller() {
    Set<String> told = new HashSet<>(Set.of(""));
    return build -> {
      if (!Builds.hasEnded(build) && told.add(build.status().message())) {
        log.accept("Waiting: " + build.status().message());
      }
    };
  }

  private Build upload(InputStream packed) throws IOException {
    Call call =
        Call.of(Verb.CREATE, BuildConfig.TYPE, app.key()).withSubresource("instantiatebinary");
    try {
      return Build.TYPE.view(client.upload(call, packed, PATIENCE));
    } catch (ApiException e) {
      if (e.code() != 400) {
        throw e;
      }
      // The build ended before it could take its source.
      throw new Problem(
          "build-failed",
          String.valueOf(e.getMessage()).replaceFirst("\\.$", ""),
          NOT_ROLLED_OUT,
          e);
    }
  }

  String fromGit(Source.Git git, Optional<String> builder)
      throws IOException, InterruptedException {
    Optional<String> used = builder.or(this::lastBuilder);
    App.apply(
        client,
        app.buildConfig(
            BuildSource.EMPTY.editGit(source -> source.withUri(git.url()).withRef(git.ref())),
            used.isPresent() && hasDockerfile(git) ? Optional.empty() : used));
    return follow(
        Build.TYPE.view(
            client.create(
                BuildConfig.TYPE, app.key(), "instantiate", BuildRequest.TYPE.named(app.key()))));
  }

  private Optional<String> lastBuilder() {
    return client
        .find(BuildConfig.TYPE, app.key())
        .map(config -> config.spec().strategy().sourceStrategyOrEmpty().from())
        .filter(from -> from.kind().equals("DockerImage"))
        .map(ObjectReference::name);
  }

  /// A repository that this machine cannot look into is left to the builder.
  private static boolean hasDockerfile(Source.Git git) throws IOException {
    if (Program.find("git").isEmpty()) {
      return false;
    }
    Path scratch = Files.createTempDirectory(Path.of("/var/tmp"), "kemudi-deploy-");
    try {
      return git(scratch, "init", "--bare").succeeded()
          && git(
                  scratch,
                  "fetch",
                  "--depth",
                  "1",
                  "--",
                  git.url(),
                  git.ref().isEmpty() ? "HEAD" : git.ref())
              .succeeded()
          && git(scratch, "ls-tree", "--name-only", "FETCH_HEAD")
              .output()
              .lines()
              .anyMatch(FolderArchive.DOCKERFILES::contains);
    } finally {
      SafeFiles.deleteTree(scratch);
    }
  }

  private static Program.Result git(Path folder, String... words) {
    Stream<String> quiet =
        Stream.of(
            "env",
            "GIT_TERMINAL_PROMPT=0",
            "GIT_SSH_COMMAND=ssh -o BatchMode=yes",
            "git",
            "-C",
            folder.toString());
    return Program.of(Stream.concat(quiet, Stream.of(words)).toList())
        .withTimeout(Duration.ofMinutes(10))
        .run();
  }

  private String follow(Build started) throws IOException, InterruptedException {
    log.accept("Building " + started.name() + "...");
    Consumer<Build> teller = delayTeller();
    Builds.await(
        client,
        started.key(),
        build -> {
          teller.accept(build);
          return Builds.hasStartedOrEnded(build);
        });
    Call call =
        Call.of(Verb.GET, Build.TYPE, started.key())
            .withSubresource("log")
            .withParameter("follow", "true");
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(client.open(call, PATIENCE), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        log.accept("  " + line);
      }
    } catch (ApiException e) {
      if (e.code() != 400) { // one that ended before it ran has no log, and its status says why
        throw e;
      }
    }
    BuildStatus end = Builds.await(client, started.key(), Builds::hasEnded).status();
    if (!end.phase().equals(Builds.COMPLETE)) {
      throw new Problem(
          "build-failed",
          "Build %s is %s (%s): %s"
              .formatted(
                  started.name(),
                  end.phase(),
                  end.reason(),
                  end.message().replaceFirst("\\.$", "")),
          NOT_ROLLED_OUT);
    }
    return end.outputDockerImageReference().replaceFirst(":[^:/]*$", "")
        + "@"
        + end.output().toOrEmpty().imageDigest();
  }
}
