package kemudi.server.api;

import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.json.MalformedException;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.server.auth.Access;
import kemudi.server.auth.User;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.store.FencedStore;
import kemudi.server.store.Store;

/// Sends each request down the path for its verb and subresource.
public final class Api {
  private final Store store;
  private final Kinds kinds;
  private final InstantSource clock;
  private final RandomGenerator random;
  private volatile Guards guards = Guards.CLOSED;

  /// Until [#guard] is called, it serves `system:masters` alone.
  public Api(Store store, Kinds kinds, InstantSource clock, RandomGenerator random) {
    this.store = store;
    this.kinds = kinds;
    this.clock = clock;
    this.random = random;
  }

  public void guard(Guards chosen) {
    guards = chosen;
  }

  public Kinds kinds() {
    return kinds;
  }

  /// A client in this process, which is authorized and admitted as any other.
  public Client client(User user, String agent) {
    return new LocalClient(this, user, agent);
  }

  /// The same API, as it is guarded now, whose writes happen only while an object stays as it is.
  public Api fencedBy(Resource<?> fence) {
    KindRules<?> kind = kindOf(Call.of(Verb.GET, fence.resourceType(), fence.key()));
    String key = new Shelf<>(kind, store).key(fence.key());
    Api fenced =
        new Api(
            new FencedStore(store, key, Long.parseLong(fence.resourceVersion())),
            kinds,
            clock,
            random);
    fenced.guard(guards);
    return fenced;
  }

  /// Waits until this server knows of every write that any server has acknowledged, or throws a
  /// 503.
  public void catchUp() {
    ResourceVersions.barrier(store);
  }

  /// Throws a 403 unless the user may. The methods below take it that this has been asked.
  public void authorize(User user, Access access) {
    guards
        .authorizer()
        .require(user, access instanceof Access.ToResource to ? current(to) : access);
  }

  /// A right in a retired group grants nothing upstream, so it must not reach the successor here.
  private Access current(Access.ToResource access) {
    return kinds
        .find(access.group() + "/" + access.version(), access.resource())
        .flatMap(KindRules::successor)
        .map(
            type ->
                Access.ToResource.of(
                        access.verb(), type, new ObjectKey(access.namespace(), access.name()))
                    .withSubresource(access.subresource()))
        .orElse(access);
  }

  /// The rules that read the body of a call: those of its kind, or of a Scale or a Binding.
  public KindRules<?> bodyRules(Call call) {
    KindRules<?> kind = kindOf(call);
    return switch (call.subresource().isEmpty() ? null : subresource(kind, call)) {
      case Subresource.Scaling<?> _ ->
          new Bodies.Plain<>(kemudi.model.api.autoscalingv1.Scale.TYPE);
      case Subresource.Action<?, ?> action -> new Bodies.Plain<>(action.bodyType());
      case null, default -> kind;
    };
  }

  /// Answers any request but a watch or a connection.
  public Reply handle(Request request) {
    try {
      return handle(new Shelf<>(kindOf(request.call()), store), request);
    } catch (MalformedException e) {
      throw ApiException.badRequest(String.valueOf(e.getMessage()));
    }
  }

  public Watching<?> watch(Request request) {
    KindRules<?> kind = kindOf(request.call());
    requireVerb(request.call().subresource().isEmpty() ? verbs(kind, request) : Set.of(), request);
    kind.deprecation().ifPresent(request.warnings());
    return new Watching<>(new Shelf<>(kind, store), kinds, request);
  }

  /// Serves a call to a subresource such as `log`, and returns false if it is no such call.
  public boolean connect(Request request, Exchange exchange)
      throws IOException, InterruptedException {
    return !request.call().subresource().isEmpty()
        && connect(new Shelf<>(kindOf(request.call()), store), request, exchange);
  }

  private <T extends Resource<T>> boolean connect(
      Shelf<T> shelf, Request request, Exchange exchange) throws IOException, InterruptedException {
    if (!(subresource(shelf.kind(), request.call())
        instanceof Subresource.Connection<T> connection)) {
      return false;
    }
    requireVerb(connection.verbs(), request);
    if (connection.kind().endsWith("Options")) { // a log is only read, and so is not admitted
      admitConnection(request, ConnectOptions.of(connection.kind(), exchange));
    }
    String name = connection.connector().objectName(request.key().name());
    connection
        .connector()
        .connect(shelf.get(new ObjectKey(request.key().namespace(), name)).object(), exchange);
    return true;
  }

  /// The query may be meant for whatever is behind a proxy, so it is not read as a write's options.
  private void admitConnection(Request request, JsonObject options) {
    Call call = request.call();
    Call bare = Call.of(Verb.CREATE, call.type(), call.key()).withSubresource(call.subresource());
    write(
            new Request(
                bare,
                request.user(),
                request.agent(),
                List.of(),
                request.warnings(),
                request.notes()))
        .admitConnection(options);
  }

  private <T extends Resource<T>> Reply handle(Shelf<T> shelf, Request request) {
    shelf.kind().deprecation().ifPresent(request.warnings());
    Door.Main<T> main = new Door.Main<>(shelf.kind());
    if (!request.call().subresource().isEmpty()) {
      return handle(shelf, subresource(shelf.kind(), request.call()), request);
    }
    requireVerb(verbs(shelf.kind(), request), request);
    return switch (request.call().verb()) {
      case GET, UPDATE, PATCH -> through(main, shelf, request);
      case LIST -> new Reading<>(shelf, request).list();
      case CREATE -> new Creation<>(shelf, write(request), random).post();
      case DELETE -> new Deletion<>(shelf, write(request)).one(request.key());
      case DELETECOLLECTION ->
          new Deletion<>(shelf, write(request)).all(new Reading<>(shelf, request).list());
      case WATCH -> throw ApiException.methodNotAllowed();
    };
  }

  private <T extends Resource<T>> Reply handle(
      Shelf<T> shelf, Subresource<T> subresource, Request request) {
    return switch (subresource) {
      case Subresource.Part<T> part -> {
        requireVerb(part.verbs(), request);
        yield through(new Door.Part<>(shelf.kind(), part), shelf, request);
      }
      case Subresource.Scaling<T> scaling -> {
        requireVerb(Set.of(Verb.GET, Verb.UPDATE, Verb.PATCH), request);
        yield through(new Door.Scaling<>(new Door.Main<>(shelf.kind()), scaling), shelf, request);
      }
      case Subresource.Action<T, ?> action -> {
        requireVerb(Set.of(Verb.CREATE), request);
        yield new Performance<>(shelf, write(request)).of(action);
      }
      case Subresource.Connection<T> _ -> throw ApiException.methodNotAllowed();
    };
  }

  private <T extends Resource<T>, B extends Resource<B>> Reply through(
      Door<T, B> door, Shelf<T> shelf, Request request) {
    if (request.call().verb() != Verb.GET) {
      return new Update<>(shelf, door, write(request), random).run();
    }
    Item item = new Reading<>(shelf, request).get();
    return door instanceof Door.Scaling
        ? Reply.One.of(200, door.show(shelf.type().view(item.tree())).json())
        : new Reply.One(200, item);
  }

  private Write write(Request request) {
    catchUp();
    Call call = request.call();
    return new Write(request, kindOf(call).successor().orElse(call.type()), store, guards, clock);
  }

  /// `kubectl rollout status`, `wait` and `delete` follow the object of a manifest by listing and
  /// watching its name, so a retired version allows that much.
  private static Set<Verb> verbs(KindRules<?> kind, Request request) {
    boolean followed =
        kind.successor().isPresent() && !Accesses.of(request.call()).name().isEmpty();
    Set<Verb> verbs = kind.traits().verbs();
    return followed
        ? Stream.concat(verbs.stream(), Stream.of(Verb.LIST, Verb.WATCH))
            .collect(Collectors.toSet())
        : verbs;
  }

  private KindRules<?> kindOf(Call call) {
    KindRules<?> kind =
        kinds
            .find(call.type().apiVersion(), call.type().resource())
            .orElseThrow(ApiException::noSuchPath);
    boolean inNamespace = !call.key().namespace().isEmpty();
    boolean acrossNamespaces =
        call.key().name().isEmpty() && (call.verb() == Verb.LIST || call.verb() == Verb.WATCH);
    if (kind.type().namespaced() != inNamespace && !(acrossNamespaces && !inNamespace)) {
      throw !inNamespace && call.key().name().isEmpty()
          ? ApiException.methodNotAllowed()
          : ApiException.noSuchPath();
    }
    return kind;
  }

  private static <T extends Resource<T>> Subresource<T> subresource(KindRules<T> kind, Call call) {
    return kind.subresources().stream()
        .filter(each -> each.name().equals(call.subresource()))
        .findFirst()
        .orElseThrow(ApiException::noSuchPath);
  }

  private static void requireVerb(Set<Verb> allowed, Request request) {
    if (!allowed.contains(request.call().verb())) {
      throw ApiException.methodNotAllowed();
    }
  }
}
