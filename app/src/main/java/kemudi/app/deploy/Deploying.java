package kemudi.app.deploy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Service;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.image.ImageImportSpec;
import kemudi.model.api.openshift.image.ImageImportStatus;
import kemudi.model.api.openshift.image.ImageStreamImport;
import kemudi.model.client.RemoteClient;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;

/// One run of `kemudi deploy`.
///
/// @param log hears each line of progress
public record Deploying(RemoteClient client, App app, Consumer<String> log) {
  /// An image by digest, and the TCP ports that it exposes.
  private record Found(String image, List<Integer> ports) {}

  /// Returns the app's node port, once the new version alone answers there at this address.
  public int deploy(
      Source source, Optional<String> builder, Optional<Integer> chosenPort, String address)
      throws IOException, InterruptedException {
    if (source instanceof Source.Image && builder.isPresent()) {
      throw new Problem(
          "bad-source",
          "--builder is for a folder or a git URL, and there is no such folder",
          "Check the path, or leave --builder out to run an image as it is.");
    }
    requireFree();
    Building building = new Building(client, app, log);
    Found found =
        lookUp(
            switch (source) {
              case Source.Folder(Path folder) -> building.fromFolder(folder, builder);
              case Source.Git git -> building.fromGit(git, builder);
              case Source.Image(String name) -> name;
            });
    int port = chosenPort.orElseGet(() -> portOf(found));
    log.accept("Rolling out " + found.image() + " on port " + port + "...");
    Deployment deployment =
        App.apply(client, app.deployment(found.image(), port, !(source instanceof Source.Image)));
    int nodePort =
        App.apply(client, app.service()).spec().ports().stream()
            .filter(each -> each.port() == 80)
            .findFirst()
            .orElseThrow()
            .nodePort();
    new Rollout(client, app, port, log).await(deployment, new InetSocketAddress(address, nodePort));
    return nodePort;
  }

  private void requireFree() {
    if (client.find(Namespace.TYPE, ObjectKey.cluster(app.key().namespace())).isEmpty()) {
      throw new Problem(
          "no-namespace",
          "There is no namespace " + app.key().namespace(),
          "Make it with `kubectl create namespace " + app.key().namespace() + "`.");
    }
    Stream.<Optional<? extends Resource<?>>>of(
            client.find(Deployment.TYPE, app.key()),
            client.find(Service.TYPE, app.key()),
            client.find(BuildConfig.TYPE, app.key()))
        .flatMap(Optional::stream)
        .filter(object -> !App.isOurs(object))
        .findFirst()
        .ifPresent(
            object -> {
              throw new Problem(
                  "name-taken",
                  "%s %s exists, and `kemudi deploy` did not make it"
                      .formatted(object.resourceType().kind(), app.key()),
                  "Choose another name with --name.");
            });
  }

  /// An import that is only a question: the cluster reads the image as its pods would.
  private Found lookUp(String image) {
    ImageStreamImport question =
        ImageStreamImport.TYPE
            .named(app.key())
            .editSpec(
                spec ->
                    spec.addToImages(
                        ImageImportSpec.EMPTY.editFrom(
                            from -> from.withKind("DockerImage").withName(image))));
    ImageImportStatus answer = client.create(question).status().images().getFirst();
    if (answer.image() == null) {
      throw new Problem(
          "image-unreadable",
          "Cannot read the image "
              + image
              + ": "
              + answer.json().object("status").string("message"),
          "Check its name. If you meant a folder, check its path.");
    }
    List<Integer> ports =
        answer
            .imageOrEmpty()
            .json()
            .object("dockerImageMetadata")
            .object("Config")
            .object("ExposedPorts")
            .keys()
            .stream()
            .filter(port -> port.matches("\\d{1,5}(/tcp)?"))
            .map(port -> Integer.valueOf(port.replace("/tcp", "")))
            .sorted()
            .toList();
    return new Found(answer.imageOrEmpty().dockerImageReference(), ports);
  }

  /// The port in use if the image allows it, else the image's likeliest one for plain HTTP.
  private int portOf(Found found) {
    Stream<Integer> inUse =
        client.find(Deployment.TYPE, app.key()).stream()
            .flatMap(deployment -> deployment.spec().template().spec().containers().stream())
            .flatMap(container -> container.ports().stream())
            .map(ContainerPort::containerPort)
            .filter(port -> found.ports().isEmpty() || found.ports().contains(port));
    return Stream.of(
            inUse,
            Stream.of(8080, 80, 8000, 3000).filter(found.ports()::contains),
            found.ports().stream())
        .flatMap(ports -> ports)
        .findFirst()
        .orElseThrow(
            () ->
                new Problem(
                    "no-port",
                    "The image does not say which port the app listens on",
                    "Give it with --port, or add an EXPOSE line to the Dockerfile."));
  }
}
