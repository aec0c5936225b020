package kemudi.app.doctor.sight;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.RemoteClient;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.probe.Probe;

/// The cluster as the caller may see it, for one run. Each question is asked once and has a time
/// limit, so checks ask freely and from any thread. What is refused or unanswered is an [Unseen].
public final class Sight implements AutoCloseable {
  /// What the way to a server, or through it to a node, may take.
  private static final Duration TRAVEL = Duration.ofSeconds(4);

  private final Client client;
  private final InstantSource clock;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Map<Object, Future<?>> answers = new ConcurrentHashMap<>();

  private record Listed(String resource, String namespace) {}

  public Sight(Client client, InstantSource clock) {
    this.client = client;
    this.clock = clock;
  }

  public Instant now() {
    return clock.instant();
  }

  public <T extends Resource<T>> Optional<T> find(ResourceType<T> type, ObjectKey key) {
    return once(Call.of(Verb.GET, type, key), () -> client.find(type, key), TRAVEL);
  }

  /// The objects of one namespace, or with "" of all.
  public <T extends Resource<T>> List<T> list(ResourceType<T> type, String namespace) {
    return once(
        new Listed(type.groupResource(), namespace),
        () -> client.list(type, Query.in(namespace)).items(),
        TRAVEL);
  }

  public <T extends Resource<T>> List<T> list(ResourceType<T> type, Query query) {
    return once(List.of(type, query), () -> client.list(type, query).items(), TRAVEL);
  }

  /// The names in one namespace, without fetching what the objects hold.
  public List<String> names(ResourceType<?> type, String namespace) {
    return list(type, Query.in(namespace).withMetadataOnly()).stream().map(Resource::name).toList();
  }

  /// The latest first.
  public List<Event> eventsOf(Resource<?> object) {
    return list(
            Event.TYPE, Query.in(object.namespace()).withField("involvedObject.uid", object.uid()))
        .stream()
        .sorted(
            Comparator.comparing((Event event) -> event.lastTimestampOr(Instant.EPOCH))
                .thenComparing(Event::name)
                .reversed())
        .toList();
  }

  /// The last lines of a container's log, or of that of its run before.
  public List<String> log(Pod pod, String container, boolean previous, int lines) {
    if (!(client instanceof RemoteClient remote)) {
      throw new Unseen("logs are read only over the API's port", true, null);
    }
    Call call =
        Call.of(Verb.GET, Pod.TYPE, pod.key())
            .withSubresource("log")
            .withParameter("container", container)
            .withParameter("previous", Boolean.toString(previous))
            .withParameter("tailLines", Integer.toString(lines))
            .withParameter("limitBytes", "65536");
    return once(call, () -> lines(remote, call), TRAVEL);
  }

  private static List<String> lines(RemoteClient remote, Call call) {
    try (InputStream log = remote.open(call, TRAVEL)) {
      return new String(log.readAllBytes(), UTF_8).lines().filter(line -> !line.isBlank()).toList();
    } catch (IOException e) {
      throw new Unseen("the log broke off: " + e.getMessage(), false, e);
    }
  }

  /// For evidence that a finding can do without.
  public static <T> Optional<T> ifSeen(Supplier<T> look) {
    try {
      return Optional.of(look.get());
    } catch (Unseen _) {
      return Optional.empty();
    }
  }

  public <A> A ask(Pod pod, Probe<A> probe) {
    return ask(probe.aboutPod(pod.key()), probe);
  }

  public <A> A ask(String node, Probe<A> probe) {
    return ask(probe.aboutNode(node), probe);
  }

  private <A> A ask(Call call, Probe<A> probe) {
    return probe.read(once(call, () -> client.send(call), probe.patience().plus(TRAVEL)));
  }

  /// A JSON page of the API that is no resource.
  public JsonObject page(String path) {
    if (!(client instanceof RemoteClient remote)) {
      throw new Unseen(path + " is served only on the API's port", true, null);
    }
    return once(
        path,
        () -> {
          try (InputStream body = remote.open(path)) {
            return JsonReader.readObject(body.readAllBytes());
          } catch (IOException | MalformedException e) {
            throw new Unseen(path + " cannot be read: " + e.getMessage(), false, e);
          }
        },
        TRAVEL);
  }

  /// Runs the checks side by side, so that a walk takes as long as its slowest hop.
  public Trail walk(String title, List<? extends Check> checks) {
    return new Trail(title, each(checks, check -> new Trail.Step(check.label(), verdictOf(check))));
  }

  private static Verdict verdictOf(Check check) {
    try {
      return check.examine();
    } catch (Unseen e) {
      return new Verdict.Unknown(e.getMessage());
    }
  }

  /// Does the same for each item, side by side, and keeps their order.
  public <T, R> List<R> each(List<? extends T> items, Function<T, R> work) {
    List<Future<R>> results =
        items.stream().map(item -> threads.<R>submit(() -> work.apply(item))).toList();
    return results.stream().map(Sight::await).toList();
  }

  @SuppressWarnings("unchecked") // a question decides the type of its answer
  private <T> T once(Object question, Supplier<T> ask, Duration patience) {
    try {
      return (T)
          await(
              answers.computeIfAbsent(
                  question,
                  _ ->
                      CompletableFuture.supplyAsync(ask, threads)
                          .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)));
    } catch (ApiException e) {
      throw new Unseen(e.getMessage(), e.code() == 403, e);
    }
  }

  private static <T> T await(Future<T> result) {
    try {
      return result.get();
    } catch (InterruptedException e) {
      throw new Stopped(e);
    } catch (ExecutionException e) {
      throw switch (e.getCause()) {
        case TimeoutException _ -> new Unseen("no answer came in time", false, e);
        case RuntimeException cause -> cause;
        case null, default -> new IllegalStateException(e);
      };
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
