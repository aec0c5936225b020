package kemudi.app.demo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import kemudi.app.daemon.Awaiting;
import kemudi.app.login.Kubeconfig;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.Service;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.client.RemoteClient;
import kemudi.model.client.Verb;
import kemudi.model.host.Program;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.Json;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.node.context.Needs;
import kemudi.node.registry.client.RegistryClient;
import kemudi.node.registry.client.SmallImage;

/// Pushes an image of the machine's busybox, and serves a page from two pods of it.
public final class Demo {
  private static final ObjectKey KEY = new ObjectKey("default", "kemudi-demo");
  private static final Needs.Tool BUSYBOX = Needs.Tool.of("busybox-static", "busybox");
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Kubeconfig admin;
  private final String token;
  private final Consumer<String> progress;

  public Demo(Kubeconfig admin, String token, Consumer<String> progress) {
    this.admin = admin;
    this.token = token;
    this.progress = progress;
  }

  public static Needs needs() {
    return new Needs(List.of(BUSYBOX), List.of());
  }

  /// Returns the app's URL once it answers. It is safe to repeat.
  public String deploy(String address, String publicHost) throws IOException {
    try (EventLoops loops = new EventLoops();
        RegistryClient registry = RegistryClient.local(loops.vertx(), token);
        RemoteClient client =
            new RemoteClient(
                loops.vertx(), URI.create(admin.server()), admin.identity(), "kemudi")) {
      progress.accept("Pushing localhost:" + Ports.REGISTRY + "/" + KEY.name());
      image().push(registry, KEY.name(), "1");
      progress.accept(
          "Deploying "
              + KEY.name()
              + " (`kubectl delete deployment,service "
              + KEY.name()
              + "` removes it)");
      int port = apply(client).spec().ports().getFirst().nodePort();
      Optional<String> obstacle =
          Awaiting.until(
              client,
              Deployment.TYPE,
              KEY,
              deployment ->
                  deployment.status().availableReplicas() > 0
                      ? Optional.empty()
                      : Optional.of("no pod is ready"),
              why -> progress.accept("Waiting: " + why),
              PATIENCE);
      if (obstacle.isPresent()) {
        throw new Problem(
            "demo-failed",
            "The cluster is up, but no pod of the demo is ready after "
                + PATIENCE.toSeconds()
                + " s",
            "See why with `kubectl describe pods -l app=" + KEY.name() + "`.");
      }
      try (HttpCaller http =
          new HttpCaller(
              loops.vertx(), new io.vertx.core.http.HttpClientOptions().setConnectTimeout(500))) {
        awaitAnswer(http, URI.create("http://" + address + ":" + port + "/"));
      }
      return "http://" + publicHost + ":" + port;
    }
  }

  /// Makes the demo's objects, and returns its Service with the port that it was given.
  public static Service apply(Client client) throws IOException {
    try (InputStream manifests = requireNonNull(Demo.class.getResourceAsStream("demo.yaml"))) {
      List<Json> objects = YamlReader.readAll(manifests.readAllBytes(), _ -> {});
      apply(client, Deployment.TYPE, objects.getFirst());
      return apply(client, Service.TYPE, objects.getLast());
    }
  }

  private static <T extends Resource<T>> T apply(Client client, ResourceType<T> type, Json object) {
    return type.view(
        client.send(
            Call.of(Verb.PATCH, type, KEY)
                .withPatch(PatchType.APPLY, object)
                .withParameter("fieldManager", "kemudi")
                .withParameter("force", "true")));
  }

  private static SmallImage image() throws IOException {
    Path busybox = BUSYBOX.find().orElseThrow();
    SmallImage image =
        new SmallImage().program("/bin/busybox", busybox).scratchFolder("/tmp").command("/bin/sh");
    for (String applet :
        Program.of(busybox.toString(), "--list")
            .output()
            .lines()
            .filter(name -> !name.equals("busybox"))
            .toList()) {
      image = image.link("/bin/" + applet, "busybox");
    }
    // A machine may have the busybox that is linked against its C library instead of the static
    // one.
    if (Program.find("ldd").isPresent()) {
      for (String word : Program.of("ldd", busybox.toString()).run().output().split("\\s+", -1)) {
        if (word.startsWith("/")) {
          image = image.program(word, Path.of(word));
        }
      }
    }
    return image;
  }

  /// The rules follow a ready pod by some milliseconds, and nothing tells of that but a request.
  private static void awaitAnswer(HttpCaller http, URI url) {
    long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
    String last = "";
    while (System.nanoTime() - deadline < 0) {
      try {
        HttpCaller.Reply reply =
            http.call(
                io.vertx.core.http.HttpMethod.GET, url, Map.of(), null, Duration.ofSeconds(2));
        reply.body().close();
        if (reply.status() == 200) {
          return;
        }
        last = "status " + reply.status();
      } catch (IOException e) {
        last = String.valueOf(e.getMessage());
      }
      java.util.concurrent.locks.LockSupport.parkNanos(Duration.ofMillis(25).toNanos());
    }
    throw new Problem(
        "demo-failed",
        "The demo's pods started, but " + url + " does not answer: " + last,
        "See if they still run with `kubectl get pods`, and if so look for a firewall in `nft list ruleset`.");
  }
}
