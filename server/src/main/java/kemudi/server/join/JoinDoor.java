package kemudi.server.join;

import java.io.IOException;
import java.util.List;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.join.Application;
import kemudi.model.join.Greeting;
import kemudi.model.join.JoinToken;
import kemudi.model.join.Renewal;
import kemudi.model.join.ServerGrant;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import kemudi.server.auth.User;
import kemudi.server.traffic.AuditLog;

/// Answers the paths under [Greeting#PATHS], whose callers have no credential that the API knows,
/// and passes on the rest.
public final class JoinDoor implements HttpListener.Handler {
  private static final int LONGEST_BODY = 64 << 10;

  // What the audit log says of a request.
  private static final String NODE = "kemudi.io/node";
  private static final String TOKEN = "kemudi.io/join-token";
  private static final String REFUSAL = "kemudi.io/refusal";

  private final Enrolment enrolment;
  private final ServerEnrolment servers;
  private final Runnable catchUp;
  private final AuditLog audit;
  private final HttpListener.Handler api;

  /// `catchUp` throws an [ApiException] on a server that is cut off from the others.
  public JoinDoor(
      Enrolment enrolment,
      ServerEnrolment servers,
      Runnable catchUp,
      AuditLog audit,
      HttpListener.Handler api) {
    this.servers = servers;
    this.catchUp = catchUp;
    this.audit = audit;
    this.enrolment = enrolment;
    this.api = api;
  }

  @Override
  public void handle(Exchange exchange) throws IOException, InterruptedException {
    if (!exchange.path().startsWith(Greeting.PATHS)) {
      api.handle(exchange);
      return;
    }
    try {
      catchUp.run(); // so that nodes look for a server that can serve them
      send(exchange, 200, answer(exchange));
      if (!List.of(Greeting.PATH, Application.TRIAL_PATH).contains(exchange.path())) {
        audit.atDoor(exchange, User.node(exchange.notes().getOrDefault(NODE, "")));
      }
    } catch (ApiException e) {
      refuse(
          exchange,
          503,
          new Problem(
              "server-unreachable",
              "The server cannot use its store: " + e.getMessage(),
              "See `kemudi status` there."));
    } catch (Problem e) {
      refuse(exchange, 403, e);
    } catch (IllegalArgumentException | MalformedException e) {
      refuse(
          exchange,
          400,
          new Problem(
              "bad-request",
              "The server cannot read the request: " + e.getMessage(),
              "Run the same release of kemudi on both machines."));
    }
  }

  private JsonObject answer(Exchange exchange) throws IOException {
    IpAddress source = exchange.remoteAddress();
    return switch (exchange.path()) {
      case Greeting.PATH -> enrolment.greeting().json();
      case Application.TRIAL_PATH -> enrolment.trial(application(exchange), source).json();
      case Application.PATH -> enrolment.admit(application(exchange), source).json();
      case ServerGrant.PATH ->
          servers
              .admit(
                  application(exchange),
                  source,
                  IpAddress.parse(exchange.raw().localAddress().hostAddress()))
              .json();
      case Renewal.PATH -> enrolment.renew(renewal(exchange), source).json();
      default -> throw new IllegalArgumentException("there is no such path");
    };
  }

  private static Application application(Exchange exchange) throws IOException {
    Application application = Application.of(body(exchange));
    exchange.notes().put(NODE, application.name());
    exchange.notes().put(TOKEN, JoinTokens.idOf(JoinToken.parse(application.token())));
    return application;
  }

  private static Renewal renewal(Exchange exchange) throws IOException {
    Renewal renewal = Renewal.of(body(exchange));
    Subject claimed = Subject.of(Pem.certificate(renewal.certificate()));
    Member.of(claimed.user(), claimed.groups())
        .ifPresent(member -> exchange.notes().put(NODE, member.name()));
    return renewal;
  }

  private static JsonObject body(Exchange exchange) throws IOException {
    return JsonReader.readObject(
        exchange
            .body(LONGEST_BODY)
            .orElseThrow(
                () ->
                    new IllegalArgumentException("it is longer than " + LONGEST_BODY + " bytes")));
  }

  private void refuse(Exchange exchange, int status, Problem why) {
    send(
        exchange,
        status,
        JsonObject.of("code", why.code())
            .with("what", why.what())
            .with("nextStep", why.nextStep()));
    if (status != 503) { // which is no judgement of the caller
      exchange.notes().put(REFUSAL, why.code());
      audit.atDoor(exchange, User.ANONYMOUS);
    }
  }

  private static void send(Exchange exchange, int status, JsonObject body) {
    exchange.send(status, "application/json", JsonWriter.bytes(body));
  }
}
