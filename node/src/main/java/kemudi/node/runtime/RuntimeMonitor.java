package kemudi.node.runtime;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import kemudi.model.lifecycle.Backoff;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps the runtime running and tells what happens in it. A stream of events stays open, and its
/// breaking is how we learn that the runtime died, so at idle only a slow survey runs, as a net.
public final class RuntimeMonitor implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(RuntimeMonitor.class);
  private static final Backoff RELAUNCH =
      new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));
  private static final Backoff SETTLE = new Backoff(Duration.ofMillis(2), Duration.ofMillis(50));
  private static final Backoff RECHECK = new Backoff(Duration.ofMillis(5), Duration.ofSeconds(1));
  private static final int PATIENT_TRIES = 60;
  private static final Duration SLOW_SURVEY = Duration.ofSeconds(20);
  private static final Duration FAST_SURVEY = Duration.ofSeconds(1);

  /// Whoever runs the runtime. For an outside one there is nothing to do.
  public interface Keeper {
    Path socket();

    /// Starts it unless it runs.
    void launch();

    /// Gives it, once it answers, whatever it lacks of what it needs to run pods.
    void furnish(ContainerRuntime runtime);

    /// A seccomp profile that suits its sandbox image better than its default one.
    default Optional<Path> sandboxFilter() {
      return Optional.empty();
    }

    /// Helps it over the end of a command that was run in a container. This may take long.
    default void afterCommand(String containerId, String processId) throws InterruptedException {}

    /// Where to look when it does not answer.
    String advice();
  }

  private final CriRuntime runtime;
  private final Keeper keeper;
  private final Threads threads = new Threads("runtime monitor");
  private final List<Runnable> stateListeners = new CopyOnWriteArrayList<>();
  private final List<Consumer<String>> podListeners = new CopyOnWriteArrayList<>();
  private final Semaphore nudges = new Semaphore(0);
  private volatile RuntimeState state = new RuntimeState.Down("the container runtime is starting");
  private volatile boolean sendsEvents = true;

  public RuntimeMonitor(CriRuntime runtime, Keeper keeper) {
    this.runtime = runtime;
    this.keeper = keeper;
  }

  public RuntimeState state() {
    return state;
  }

  public void onStateChange(Runnable listener) {
    stateListeners.add(listener);
  }

  /// Tells the uid of each pod in which something may have changed.
  public void onPodChange(Consumer<String> listener) {
    podListeners.add(listener);
  }

  /// Asks the runtime again at once, as is worth doing when its network has just been configured.
  public void recheck() {
    nudges.release();
  }

  @Override
  public void start() {
    threads.start(this::keep);
  }

  private void keep() throws InterruptedException {
    int failures = 0;
    while (!threads.isClosed()) {
      try {
        keeper.launch();
        String version = awaitAnswer();
        keeper.furnish(runtime);
        failures = 0;
        follow(version);
      } catch (RuntimeFailure | Problem e) {
        if (!threads.isClosed()) {
          if (failures == 0) {
            LOG.warn("the container runtime is down: {}", e.getMessage());
          }
          set(
              new RuntimeState.Down(
                  "the container runtime is down: " + e.getMessage() + ". " + keeper.advice()));
        }
      }
      Thread.sleep(RELAUNCH.after(++failures));
    }
  }

  private String awaitAnswer() throws InterruptedException {
    for (int tries = 1; ; tries++) {
      try {
        return runtime.version();
      } catch (RuntimeFailure e) {
        if (tries == PATIENT_TRIES) {
          throw e;
        }
        Thread.sleep(SETTLE.after(tries));
      }
    }
  }

  /// Returns only by throwing, when the runtime stops answering.
  private void follow(String version) throws InterruptedException {
    try (Threads connection = new Threads("runtime events")) {
      AtomicBoolean listening = new AtomicBoolean();
      Map<String, Set<String>> before = Map.of();
      for (int waits = 1; ; waits++) {
        if (sendsEvents && !listening.getAndSet(true)) {
          connection.start(() -> listen(listening));
        }
        Optional<String> complaint = runtime.complaint("NetworkReady");
        set(new RuntimeState.Up(version, complaint));
        before = survey(before);
        keeper.furnish(runtime); // again, in case someone has pruned images
        Duration pause =
            complaint.isPresent() ? RECHECK.after(waits) : sendsEvents ? SLOW_SURVEY : FAST_SURVEY;
        if (nudges.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
          waits = 0;
        }
      }
    }
  }

  private void listen(AtomicBoolean listening) throws InterruptedException {
    try {
      runtime.followExits(
          id -> threads.start(() -> announceExit(id)),
          (container, command) -> threads.start(() -> keeper.afterCommand(container, command)));
    } catch (RuntimeFailure e) {
      sendsEvents = !e.isUnimplemented();
    }
    Thread.sleep(SETTLE.longest()); // so that a stream that breaks at once cannot make us spin
    listening.set(false);
    recheck();
  }

  /// The event comes a moment before CRI reports the exit, so this waits for CRI to agree.
  private void announceExit(String id) throws InterruptedException {
    try {
      Optional<CriRuntime.Task> task = runtime.task(id);
      for (int tries = 1;
          task.filter(CriRuntime.Task::running).isPresent() && tries < PATIENT_TRIES;
          tries++) {
        Thread.sleep(SETTLE.after(tries));
        task = runtime.task(id);
      }
      task.map(CriRuntime.Task::podUid).filter(uid -> !uid.isEmpty()).ifPresent(this::announce);
    } catch (RuntimeFailure e) {
      LOG.debug("the next survey will find the exit of {}", id, e);
    }
  }

  private Map<String, Set<String>> survey(Map<String, Set<String>> before) {
    Map<String, Set<String>> now = runtime.survey();
    Stream.concat(before.keySet().stream(), now.keySet().stream())
        .distinct()
        .filter(uid -> !Objects.equals(before.get(uid), now.get(uid)))
        .forEach(this::announce);
    return now;
  }

  private void announce(String podUid) {
    podListeners.forEach(listener -> listener.accept(podUid));
  }

  private void set(RuntimeState next) {
    if (!next.equals(state)) {
      state = next;
      stateListeners.forEach(Runnable::run);
    }
  }

  @Override
  public void close() {
    threads.close();
  }
}
