package kemudi.server.http;

import java.io.IOException;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Verb;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.server.api.Api;
import kemudi.server.api.Request;
import kemudi.server.auth.User;
import kemudi.server.rules.KindRules;
import kemudi.server.traffic.AuditLog;

/// Serves every kind's URLs.
public final class ResourceRoute implements Route {
  private static final int MOST_WARNINGS = 32;
  private static final int LONGEST_WARNING = 1024;

  private final Api api;
  private final InstantSource clock;

  public ResourceRoute(Api api, InstantSource clock) {
    this.api = api;
    this.clock = clock;
  }

  @Override
  public boolean answer(Exchange exchange, Target target, User user)
      throws IOException, InterruptedException {
    Optional<KindRules<?>> kind =
        target
            .call()
            .flatMap(call -> api.kinds().find(call.type().apiVersion(), call.type().resource()));
    if (kind.isEmpty()) {
      return false;
    }
    Call bare = target.call().orElseThrow();
    Consumer<String> warnings = warnings(exchange);
    String agent = exchange.header("User-Agent");
    if (api.connect(
        new Request(bare, user, agent, List.of(), warnings, exchange.notes()::put), exchange)) {
      return true;
    }
    KindRules<?> bodyRules = api.bodyRules(bare);
    Presentation form =
        Presentation.negotiate(
            exchange, bare.verb() == Verb.LIST || bare.verb() == Verb.DELETECOLLECTION);
    if (form.shape() == Presentation.Shape.TABLE && bodyRules instanceof KindRules.Answered) {
      throw ApiException.of(
          406,
          "NotAcceptable",
          "the resource "
              + kind.get().type().groupResource()
              + " does not support being converted to a Table");
    }
    RequestBody body = RequestBody.read(exchange, bare.verb(), bodyRules);
    Call call =
        new Call(
            bare.verb(),
            kind.get().type(),
            bare.key(),
            bare.subresource(),
            bare.parameters(),
            body.json(),
            body.patchType(),
            false);
    Request request =
        new Request(call, user, agent, body.duplicates(), warnings, exchange.notes()::put);
    if (call.verb() == Verb.CREATE
        && call.key().name().isEmpty()
        && body.json() instanceof JsonObject object) {
      exchange.notes().put(AuditLog.NAME, object.object("metadata").string("name"));
    }
    Presenter presenter = new Presenter(form, bodyRules, request, clock);
    if (call.verb() == Verb.WATCH) {
      WatchStream.serve(api.watch(request), presenter, exchange);
    } else {
      presenter.send(api.handle(request), exchange);
    }
    return true;
  }

  /// Sends each warning once. Users' text is in them, so they are cut and kept to one quoted line.
  private static Consumer<String> warnings(Exchange exchange) {
    Set<String> sent = new HashSet<>();
    return warning -> {
      synchronized (sent) {
        if (sent.size() < MOST_WARNINGS && sent.add(warning)) {
          String line =
              warning
                  .substring(0, Math.min(warning.length(), LONGEST_WARNING))
                  .replaceAll("[^ -~]", " ")
                  .replaceAll("[\\\\\"]", "\\\\$0");
          exchange.addHeader("Warning", "299 - \"" + line + "\"");
        }
      }
    };
  }
}
