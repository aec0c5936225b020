package kemudi.server.kinds.build;

import java.util.List;
import java.util.Set;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.BuildRequest;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.server.context.ServerContext;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.streams.Streams;

/// The kinds of this package.
public final class BuildKinds {
  private BuildKinds() {}

  public static List<KindRules<?>> all(ServerContext context, Streams streams) {
    Client client = context.client();
    Instantiation instantiation = new Instantiation(client, context.timers());
    return List.of(
        new BuildRules(
            List.of(
                new Subresource.Action<>("clone", BuildRequest.TYPE, instantiation::repeat),
                new Subresource.Connection<>(
                    "log", "BuildLog", Set.of(Verb.GET), new BuildLog(client, streams.podLogs())))),
        new BuildConfigRules(
            List.of(
                new Subresource.Action<BuildConfig, BuildRequest>(
                    "instantiate",
                    BuildRequest.TYPE,
                    (target, request, write) ->
                        instantiation.start(target.get(), request, write.dryRun()).json()),
                new Subresource.Connection<>(
                    "instantiatebinary",
                    "BinaryBuildRequestOptions",
                    Set.of(Verb.CREATE),
                    new Upload(client, instantiation, streams.agents())),
                new Subresource.Connection<>(
                    "webhooks",
                    "Build",
                    Set.of(Verb.CREATE),
                    new Webhooks(client, instantiation)))));
  }
}
