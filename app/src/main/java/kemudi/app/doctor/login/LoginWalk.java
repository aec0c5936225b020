package kemudi.app.doctor.login;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.model.api.authentication.SelfSubjectReview;
import kemudi.model.client.ApiException;
import kemudi.model.client.RemoteClient;
import kemudi.model.json.MalformedException;

/// Follows a kubeconfig to the API. Each hop needs the one before, so they are taken in turn.
public final class LoginWalk {
  private static final List<String> HOPS = List.of("file", "credentials", "server", "login");
  private static final Duration CALL_PATIENCE = Duration.ofSeconds(20);
  private static final Duration KNOCK_PATIENCE = Duration.ofSeconds(3);

  private final Vertx vertx;
  private final Map<String, String> environment;
  private final InstantSource clock;
  private final List<Trail.Step> steps = new ArrayList<>();
  private String namespace = "default";
  private String host = "";

  private LoginWalk(Vertx vertx, Map<String, String> environment, InstantSource clock) {
    this.vertx = vertx;
    this.environment = environment;
    this.clock = clock;
  }

  public static Login of(
      Choice choice, Map<String, String> environment, Vertx vertx, InstantSource clock) {
    return new LoginWalk(vertx, environment, clock).walk(choice);
  }

  private Login walk(Choice choice) {
    Optional<RemoteClient> client = Optional.empty();
    try {
      client = follow(Context.of(choice));
    } catch (Unusable e) {
      reach(Verdict.broken(e.finding()));
    }
    while (steps.size() < HOPS.size()) {
      reach(new Verdict.Skipped("not reached"));
    }
    return new Login(new Trail("your kubeconfig", steps), client, namespace, host);
  }

  private void reach(Verdict verdict) {
    steps.add(new Trail.Step(HOPS.get(steps.size()), verdict));
  }

  private Optional<RemoteClient> follow(Context context) {
    String chosen = context.context().text("namespace");
    namespace = chosen.isEmpty() ? namespace : chosen;
    reach(Verdict.of(context.slips(), context.context() + " of " + context.context().file()));

    Server server = Server.of(context.cluster());
    host = server.host();
    Credentials credentials = Credentials.of(context.user());
    if (credentials.needsPlugin()) {
      reach(
          new Verdict.Unknown(
              "the "
                  + context.user()
                  + " logs in by a plugin, which doctor does not run; use a certificate or a token"));
      return Optional.empty();
    }
    reach(
        Verdict.of(
            credentials.checkDates(clock.instant()).stream().toList(), credentials.toString()));

    Optional<Proxy> proxy = Proxy.toward(server, environment).filter(Proxy::isHttp);
    Optional<Finding> obstruction =
        proxy.flatMap(through -> through.obstruction(server, KNOCK_PATIENCE));
    return call(server, credentials, proxy.filter(_ -> obstruction.isEmpty()), obstruction);
  }

  private Optional<RemoteClient> call(
      Server server,
      Credentials credentials,
      Optional<Proxy> proxy,
      Optional<Finding> obstruction) {
    RemoteClient client = Clients.of(vertx, server, credentials, proxy);
    List<Finding> onTheWay = new ArrayList<>(obstruction.stream().toList());
    String way = server.address() + proxy.map(through -> " through " + through).orElse("");
    try {
      String user = whoAmI(client, server, proxy);
      reach(Verdict.of(onTheWay, way));
      reach(new Verdict.Sound("as " + user));
      return Optional.of(client);
    } catch (Unusable e) {
      onTheWay.add(e.finding());
      reach(new Verdict.Broken(onTheWay));
    } catch (ApiException e) {
      reach(Verdict.of(onTheWay, way));
      reach(Verdict.broken(refusal(e, server, credentials)));
    }
    client.close();
    return Optional.empty();
  }

  /// Throws [Unusable] if the fault is the server's or on the way to it, else what the API said.
  private String whoAmI(RemoteClient client, Server server, Optional<Proxy> proxy) {
    CompletableFuture<String> answer =
        CompletableFuture.supplyAsync(
                () -> client.create(SelfSubjectReview.TYPE.empty()).status().userInfo().username(),
                Thread::startVirtualThread)
            .orTimeout(CALL_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    // A healthy server has answered by now, and is spared the closer look.
    if (!comesWithin(answer, Duration.ofSeconds(2))) {
      Optional<Finding> fault = Handshake.fault(server, proxy, clock.instant(), KNOCK_PATIENCE);
      // What seemed silent may only be busy.
      if (fault.isPresent() && !comesWithin(answer, KNOCK_PATIENCE)) {
        throw new Unusable(fault.get());
      }
    }
    try {
      return answer.join();
    } catch (CompletionException e) {
      throw switch (e.getCause()) {
        case ApiException refusal -> refusal;
        case TimeoutException _ ->
            ApiException.unavailable("no answer within " + CALL_PATIENCE.toSeconds() + " s", null);
        case MalformedException _ ->
            new Unusable(Handshake.stranger(server, "its answer is not JSON"));
        case null, default -> e;
      };
    }
  }

  private static boolean comesWithin(CompletableFuture<String> answer, Duration patience) {
    return answer
        .handle((_, failure) -> failure == null)
        .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private Finding refusal(ApiException refusal, Server server, Credentials credentials) {
    // A stranger's certificate may be refused by TLS itself, which gives no status.
    boolean hungUp = refusal.getCause() instanceof IOException && credentials.isForeignTo(server);
    if (refusal.code() == 401 || refusal.code() == 403 || hungUp) {
      return credentials.rejection(server, refusal.getMessage(), clock.instant());
    }
    return refusal.code() >= 500 || refusal.code() == 429
        ? server.fault(
            LoginCode.SERVER_FAILING,
            "The server at "
                + server.address()
                + " is there but does not serve: "
                + refusal.getMessage(),
            "Run `sudo kemudi doctor` on " + server.host() + ".")
        : Handshake.stranger(server, "it answers with HTTP status " + refusal.code());
  }
}
