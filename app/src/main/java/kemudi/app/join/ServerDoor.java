package kemudi.app.join;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javax.net.ssl.SSLException;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.join.Application;
import kemudi.model.join.Grant;
import kemudi.model.join.Greeting;
import kemudi.model.join.JoinToken;
import kemudi.model.join.Prospect;
import kemudi.model.join.Release;
import kemudi.model.join.Renewal;
import kemudi.model.join.ServerGrant;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Threads;
import kemudi.model.pki.Pem;
import kemudi.model.value.Times;
import org.jspecify.annotations.Nullable;

/// A server's door for nodes, over a connection that the cluster's authority has vouched for. Each
/// failure is a [Problem].
public final class ServerDoor implements AutoCloseable {
  public static final String UNREACHABLE = "server-unreachable";
  private static final Duration PATIENCE = Duration.ofSeconds(6);

  /// How long an address that answers waits for a better one.
  private static final Duration GRACE = Duration.ofMillis(500);

  private static final Duration TOLERATED_SKEW = Duration.ofMinutes(5);

  /// How a call at one host went: with a greeting from our cluster, or with a problem.
  private record Knock(String host, Optional<Greeting> greeting, Optional<Problem> problem) {}

  private final String host;
  private final int port;
  private final Greeting greeting;
  private final Duration skew;
  private final HttpCaller http;

  private ServerDoor(Vertx vertx, String host, int port, Greeting greeting, InstantSource clock) {
    this.host = host;
    this.port = port;
    this.greeting = greeting;
    this.skew = Duration.between(greeting.time(), clock.instant());
    this.http =
        new HttpCaller(vertx, HttpCaller.trusting(greeting.authority())).onlyTo(Greeting.SERVER);
  }

  /// Calls all hosts at once, and takes the first in their order that is a server of the authority
  /// with this hash.
  public static ServerDoor find(
      Vertx vertx, List<String> hosts, int port, String authorityHash, InstantSource clock) {
    Map<String, Knock> knocks = new HashMap<>();
    BlockingQueue<Knock> arrivals = new LinkedBlockingQueue<>();
    // Nothing secret goes over these connections, and nothing that comes back is believed unless it
    // has the hash.
    HttpClientOptions unverified =
        new HttpClientOptions()
            .setSslEngineOptions(Tls.engine())
            .setTrustAll(true)
            .setVerifyHost(false);
    HttpCaller stranger = new HttpCaller(vertx, unverified);
    try (Threads threads = new Threads("server search")) {
      hosts.forEach(
          host -> threads.start(() -> arrivals.add(knock(stranger, host, port, authorityHash))));
      Duration wait = PATIENCE.multipliedBy(3);
      while (!isDecided(hosts, knocks)) {
        Knock next = arrivals.poll(wait.toMillis(), TimeUnit.MILLISECONDS);
        if (next == null) {
          break;
        }
        knocks.put(next.host(), next);
        wait = next.greeting().isPresent() ? GRACE : wait;
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    } finally {
      Thread.startVirtualThread(stranger::close); // it waits for the hosts that are silent
    }
    List<Knock> ordered = hosts.stream().filter(knocks::containsKey).map(knocks::get).toList();
    return ordered.stream()
        .flatMap(
            knock ->
                knock
                    .greeting()
                    .map(greeting -> new ServerDoor(vertx, knock.host(), port, greeting, clock))
                    .stream())
        .findFirst()
        .orElseThrow(() -> noServer(ordered, port))
        .verified();
  }

  private static boolean isDecided(List<String> hosts, Map<String, Knock> knocks) {
    for (String host : hosts) {
      Knock knock = knocks.get(host);
      if (knock == null || knock.greeting().isPresent()) {
        return knock != null;
      }
    }
    return true;
  }

  private static Knock knock(HttpCaller stranger, String host, int port, String authorityHash) {
    try {
      Greeting said = Greeting.of(call(stranger, host, port, Greeting.PATH, null));
      // Only the certificate that was hashed is kept, not whatever follows it in the text.
      String authority = Pem.block("CERTIFICATE", Pem.content("CERTIFICATE", said.authority()));
      if (JoinToken.hashOf(Pem.certificate(authority)).equals(authorityHash)) {
        return new Knock(
            host,
            Optional.of(new Greeting(authority, said.time(), said.release())),
            Optional.empty());
      }
      throw new Problem(
          "other-cluster",
          "The token is of another cluster than the one at "
              + host
              + ":"
              + port
              + ", whose certificate authority differs",
          "If that server has been reset, run `kemudi token` on it for a new one.");
    } catch (IllegalArgumentException e) {
      return new Knock(
          host,
          Optional.empty(),
          Optional.of(unreachable(host, port, "what answers is not a kemudi server", e)));
    } catch (Problem e) {
      return new Knock(host, Optional.empty(), Optional.of(e));
    }
  }

  private static Problem noServer(List<Knock> knocks, int port) {
    List<Problem> problems = knocks.stream().flatMap(knock -> knock.problem().stream()).toList();
    return problems.stream()
        .filter(problem -> !problem.code().equals(UNREACHABLE))
        .findFirst()
        .orElseGet(
            () ->
                new Problem(
                    UNREACHABLE,
                    problems.stream().map(Problem::what).collect(Collectors.joining(". ")),
                    advice(port)));
  }

  private ServerDoor verified() {
    try {
      greet();
      return this;
    } catch (Problem e) {
      close();
      requireSameTime(); // the likeliest reason for a good certificate to look bad
      throw e;
    }
  }

  /// Throws if the clocks differ by so much that certificates and tokens would be misjudged.
  public void requireSameTime() {
    if (skew.abs().compareTo(TOLERATED_SKEW) > 0) {
      long minutes = skew.abs().plusSeconds(30).toMinutes();
      throw new Problem(
          "clock-wrong",
          "This machine's clock is "
              + (minutes < 120 ? minutes + " minutes" : (minutes + 30) / 60 + " hours")
              + (skew.isNegative() ? " behind" : " ahead of")
              + " the server's, which says "
              + Times.seconds(greeting.time()),
          "Set the one that is wrong, for example with `timedatectl set-ntp true`.");
    }
  }

  public String host() {
    return host;
  }

  /// The cluster's authority as PEM text.
  public String authority() {
    return greeting.authority();
  }

  /// Throws unless the server still answers, and is of a release that this one works with.
  void greet() {
    greet(PATIENCE);
  }

  void greet(Duration patience) {
    Greeting now = Greeting.of(call(http, host, port, Greeting.PATH, null, patience));
    Release.THIS.requireFit(now.release(), host);
  }

  public Prospect trial(Application application) {
    return Prospect.of(call(http, host, port, Application.TRIAL_PATH, application.json()));
  }

  public Grant apply(Application application) {
    return Grant.of(call(http, host, port, Application.PATH, application.json()));
  }

  ServerGrant applyAsServer(Application application) {
    return ServerGrant.of(call(http, host, port, ServerGrant.PATH, application.json()));
  }

  Grant renew(Renewal renewal) {
    return Grant.of(call(http, host, port, Renewal.PATH, renewal.json()));
  }

  private static JsonObject call(
      HttpCaller http, String host, int port, String path, @Nullable JsonObject body) {
    return call(http, host, port, path, body, PATIENCE);
  }

  private static JsonObject call(
      HttpCaller http,
      String host,
      int port,
      String path,
      @Nullable JsonObject body,
      Duration patience) {
    try {
      HttpCaller.Reply reply =
          http.call(
              body == null ? HttpMethod.GET : HttpMethod.POST,
              URI.create("https://" + host + ":" + port + path),
              Map.of(),
              body == null ? null : JsonWriter.bytes(body),
              patience);
      try (InputStream in = reply.body()) {
        JsonObject answer = JsonReader.readObject(in.readNBytes(64 << 10));
        if (reply.status() == 200) {
          return answer;
        }
        if (reply.status() == 503) {
          throw unreachable(host, port, "it is not in touch with a majority of the servers", null);
        }
        // A greeting is never refused, so a stranger cannot put words on the user's terminal.
        throw body != null && answer.has("nextStep")
            ? new Problem(answer.string("code"), answer.string("what"), answer.string("nextStep"))
            : unreachable(host, port, "what answers is not a kemudi server", null);
      }
    } catch (MalformedException | IllegalArgumentException e) {
      throw unreachable(host, port, "what answers is not a kemudi server", e);
    } catch (SSLException e) {
      throw unreachable(
          host, port, "TLS failed: " + requireNonNullElse(e.getCause(), e).getMessage(), e);
    } catch (IOException e) {
      throw unreachable(
          host, port, String.valueOf(e.getMessage()).replaceFirst(": \\S*/[\\d.]+:\\d+$", ""), e);
    }
  }

  private static Problem unreachable(String host, int port, String why, @Nullable Throwable cause) {
    return new Problem(
        UNREACHABLE,
        "The server cannot be reached at " + host + ":" + port + " (" + why + ")",
        advice(port),
        cause);
  }

  private static String advice(int port) {
    return "See that `kemudi status` answers there and that no firewall closes TCP port "
        + port
        + ". If its address has changed, run `kemudi join` with a new token.";
  }

  @Override
  public void close() {
    http.close();
  }
}
