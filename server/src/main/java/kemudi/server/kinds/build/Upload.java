package kemudi.server.kinds.build;

import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.Pod;
import kemudi.model.api.openshift.build.BinaryBuildSource;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildRequest;
import kemudi.model.build.Builds;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.server.http.Replies;
import kemudi.server.rules.Subresource;
import kemudi.server.streams.NodeAgents;

/// The `instantiatebinary` subresource: starts a Build, and passes the request's body on to the
/// node that runs it. The server keeps none of the body.
record Upload(Client client, Instantiation instantiation, NodeAgents agents)
    implements Subresource.Connector<BuildConfig> {
  @Override
  public void connect(BuildConfig config, Exchange exchange)
      throws IOException, InterruptedException {
    Build made = instantiation.start(config, request(exchange), false);
    exchange.onDisconnect(Thread.currentThread()::interrupt);
    boolean delivered = false;
    try {
      Build build = Builds.await(client, made.key(), Builds::hasStartedOrEnded);
      if (Builds.hasEnded(build)) {
        throw ApiException.badRequest(
            "build %s is %s: %s"
                .formatted(build.name(), build.status().phase(), build.status().message()));
      }
      Pod pod = client.get(Pod.TYPE, Builds.podKey(build));
      agents.put(pod.spec().nodeName(), "/buildSource/" + pod.key(), exchange.body());
      delivered = true;
      Replies.json(exchange, 201, build.json());
    } finally {
      if (!delivered) {
        abandon(made.key());
      }
    }
  }

  /// Ends a Build whose source will never come, so that it does not hold up the next.
  private void abandon(ObjectKey key) {
    boolean interrupted = Thread.interrupted();
    if (client.find(Build.TYPE, key).filter(build -> !Builds.hasEnded(build)).isPresent()) {
      client.patch(
          Build.TYPE,
          key,
          PatchType.MERGE,
          JsonObject.of(
              "status",
              JsonObject.of("message", "The upload of the source broke off.")
                  .with("reason", "")
                  .with("cancelled", true)));
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static BuildRequest request(Exchange exchange) {
    UnaryOperator<String> parameter =
        name -> exchange.parameters().getOrDefault(name, List.of("")).getFirst();
    BuildRequest request =
        BuildRequest.EMPTY.withBinary(
            BinaryBuildSource.EMPTY.withAsFile(parameter.apply("asFile")));
    String commit = parameter.apply("revision.commit");
    return commit.isEmpty()
        ? request
        : request.editRevision(
            revision ->
                revision
                    .withType("Git")
                    .editGit(
                        git ->
                            git.withCommit(commit)
                                .withMessage(parameter.apply("revision.message"))
                                .editAuthor(
                                    author ->
                                        author
                                            .withName(parameter.apply("revision.authorName"))
                                            .withEmail(parameter.apply("revision.authorEmail")))));
  }
}
