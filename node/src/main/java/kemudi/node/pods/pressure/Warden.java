package kemudi.node.pods.pressure;

import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Threads;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.model.settings.Threshold;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.images.ImageSweeper;
import kemudi.node.pods.plan.Reclaim;
import kemudi.node.pods.plan.Situation;
import kemudi.node.runtime.RuntimeFailure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Watches the node's levels and its pods' limits, and acts when one is passed. It waits for the
/// settings, since going by the defaults could evict pods on a node whose owner has forbidden that.
public final class Warden implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(Warden.class);
  private static final Duration CALM = Duration.ofSeconds(10);

  /// Also the time that the kernel and the runtime get to show what the last step has freed.
  private static final Duration ALERT = Duration.ofSeconds(3);

  /// How long a condition outlasts its shortage, so that pods do not come straight back.
  private static final Duration LINGER = Duration.ofSeconds(30);

  /// How long an eviction or a clean-up may hold up the next eviction.
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration BETWEEN_CLEANUPS = Duration.ofMinutes(2);

  /// Measuring folders takes at most one part in this many of the time.
  private static final int MEASURING_SHARE = 50;

  /// The node's pods.
  public interface Residents {
    List<Situation> situations();

    void evict(String podUid, Reclaim.Eviction eviction);

    /// Has the containers and logs of a pod that has ended removed.
    void shed(String podUid);
  }

  private enum Round {
    LEVELS,
    LIMITS,
    IMAGES
  }

  private record Sighting(Shortage shortage, Duration at) {}

  private record Order(String podUid, Duration at) {}

  private final NodeContext context;
  private final Meter meter;
  private final Residents residents;
  private final Optional<ImageSweeper> sweeper;
  private final Informer<ConfigMap> settings;
  private final WorkQueue<Round> queue;
  private final Threads threads = new Threads("warden");
  private final Map<Signal, Sighting> sightings = new EnumMap<>(Signal.class);
  private Optional<Order> lastEviction = Optional.empty();
  private Optional<Duration> lastCleanup = Optional.empty();
  private volatile boolean cleaning;
  private volatile Map<String, String> conditions = Map.of();
  private volatile Runnable listener = () -> {};

  /// There is no `sweeper` for a runtime whose images may be someone else's.
  public Warden(
      NodeContext context, Meter meter, Residents residents, Optional<ImageSweeper> sweeper) {
    this.context = context;
    this.meter = meter;
    this.residents = residents;
    this.sweeper = sweeper;
    this.settings = Settings.informer(context.informers());
    this.queue = new WorkQueue<>("warden", context.timers());
  }

  /// The pressure conditions that hold, such as `DiskPressure`, each with its cause.
  public Map<String, String> conditions() {
    return conditions;
  }

  public void onChange(Runnable newListener) {
    listener = newListener;
  }

  @Override
  public void start() {
    settings.onChange(_ -> queue.addAfter(Round.LEVELS, Duration.ZERO));
    queue.add(Round.LEVELS);
    queue.addAfter(Round.LIMITS, CALM);
    threads.start(
        () -> {
          settings.awaitSynced();
          queue.serve(Round.values().length, this::perform);
        });
  }

  private Next perform(Round round) {
    try {
      return switch (round) {
        case LEVELS -> checkLevels();
        case LIMITS -> checkLimits();
        case IMAGES -> removeImages();
      };
    } catch (RuntimeFailure | Problem e) {
      LOG.warn("cannot check {}: {}", round.name().toLowerCase(Locale.ROOT), e.getMessage());
      return round == Round.IMAGES ? Next.DONE : Next.after(CALM);
    }
  }

  private Optional<Shortage> shortage(Signal signal, Setting<Threshold> setting) {
    return Shortage.of(signal, Settings.current(settings).get(setting), meter.gauges());
  }

  private Next checkLevels() {
    List<Shortage> shortages =
        Stream.of(Signal.values())
            .flatMap(signal -> shortage(signal, signal.setting()).stream())
            .toList();
    boolean diskTurnedShort =
        shortages.stream()
            .map(Shortage::signal)
            .anyMatch(signal -> signal.isOnDisk() && !sightings.containsKey(signal));
    publish(shortages);
    if (sweeper.isPresent()
        && !cleaning
        && (diskTurnedShort
            || (lastCleanup.filter(at -> isWithin(at, BETWEEN_CLEANUPS)).isEmpty()
                && wantsRoom()))) {
      lastCleanup = Optional.of(context.timers().elapsed());
      cleaning = true;
      queue.add(Round.IMAGES);
    }
    shortages.stream().findFirst().ifPresent(this::relieve);
    return Next.after(sightings.isEmpty() ? CALM : ALERT);
  }

  private void publish(List<Shortage> shortages) {
    shortages.forEach(
        shortage ->
            sightings.put(shortage.signal(), new Sighting(shortage, context.timers().elapsed())));
    sightings.values().removeIf(sighting -> !isWithin(sighting.at(), LINGER));
    Map<String, String> now = new HashMap<>();
    sightings.forEach(
        (signal, sighting) -> now.putIfAbsent(signal.condition, sighting.shortage().description()));
    if (!now.equals(conditions)) {
      conditions = Map.copyOf(now);
      listener.run();
    }
  }

  /// Takes one step, the mildest that is left.
  private void relieve(Shortage shortage) {
    Signal signal = shortage.signal();
    context
        .events()
        .warning(node(), "EvictionThresholdMet", "Attempting to reclaim " + signal.resource);
    List<Situation> all = residents.situations();
    if (signal.isOnDisk()) {
      List<Situation> ended =
          all.stream().filter(each -> each.canShed() && !each.reclaim().remains()).toList();
      ended.forEach(each -> residents.shed(each.pod().uid()));
      if (!ended.isEmpty()
          || (cleaning && lastCleanup.filter(at -> isWithin(at, PATIENCE)).isPresent())) {
        return;
      }
    }
    if (lastEviction.filter(order -> isTakingEffect(order, all)).isEmpty()) {
      Evictions.victim(signal, meter.measure(signal, evictable(all)))
          .ifPresent(
              use -> {
                evict(use.pod(), Evictions.because(shortage, use));
                lastEviction = Optional.of(new Order(use.pod().uid(), context.timers().elapsed()));
              });
    }
  }

  private boolean isTakingEffect(Order order, List<Situation> all) {
    boolean lingers =
        all.stream().anyMatch(each -> each.pod().uid().equals(order.podUid()) && !each.isOver());
    return isWithin(order.at(), lingers ? PATIENCE : CALM);
  }

  private List<Situation> evictable(List<Situation> all) {
    return all.stream()
        .filter(
            each ->
                !each.isOver()
                    && each.reclaim().eviction().isEmpty()
                    && !each.observed().sandboxes().isEmpty())
        .filter(each -> !Evictions.isCritical(context, each.pod()))
        .toList();
  }

  private void evict(Pod pod, Reclaim.Eviction eviction) {
    LOG.warn("evicting pod {}: {}", pod.key(), eviction.message());
    context.events().warning(pod.reference(), Reclaim.Eviction.REASON, eviction.message());
    residents.evict(pod.uid(), eviction);
  }

  private Next checkLimits() {
    Duration start = context.timers().elapsed();
    List<Situation> limited =
        evictable(residents.situations()).stream()
            .filter(each -> Evictions.hasDiskLimits(each.pod()))
            .toList();
    if (!limited.isEmpty()) {
      for (Use use : meter.measure(Signal.DISK, limited)) {
        Evictions.overLimit(use).ifPresent(eviction -> evict(use.pod(), eviction));
      }
    }
    Duration taken = context.timers().elapsed().minus(start);
    return Next.after(Collections.max(List.of(CALM, taken.multipliedBy(MEASURING_SHARE))));
  }

  private boolean wantsRoom() {
    return shortage(Signal.DISK, Setting.IMAGE_CLEANUP_DISK).isPresent()
        || Stream.of(Signal.DISK, Signal.INODES)
            .anyMatch(signal -> shortage(signal, signal.setting()).isPresent());
  }

  private long freeBytes() {
    return meter.gauges().levels(Signal.DISK).stream()
        .mapToLong(Gauges.Level::available)
        .min()
        .orElse(0);
  }

  private Next removeImages() {
    try {
      ImageSweeper.Outcome outcome =
          sweeper.orElseThrow().sweep(context.pods()::list, this::wantsRoom, this::freeBytes);
      if (!outcome.removed().isEmpty()) {
        context
            .events()
            .normal(
                node(),
                "ImagesRemoved",
                "Removed unused images that can be pulled again: " + some(outcome.removed()));
      }
      if (!outcome.kept().isEmpty() && wantsRoom()) {
        context
            .events()
            .warning(
                node(),
                "FreeDiskSpaceFailed",
                "The disk is nearly full, and these unused images stay because no registry is known to have them: "
                    + some(outcome.kept()));
      }
      return Next.DONE;
    } finally {
      cleaning = false;
    }
  }

  private static String some(List<String> names) {
    return String.join(", ", names.stream().limit(5).toList())
        + (names.size() > 5 ? " and " + (names.size() - 5) + " more" : "");
  }

  private ObjectReference node() {
    ObjectKey key = ObjectKey.cluster(context.name());
    return context
        .informers()
        .of(Node.TYPE)
        .find(key)
        .orElseGet(() -> Node.TYPE.named(key))
        .reference();
  }

  private boolean isWithin(Duration at, Duration span) {
    return context.timers().elapsed().minus(at).compareTo(span) < 0;
  }

  @Override
  public void close() {
    threads.close();
    queue.close();
  }
}
