package kemudi.node.pods.probes;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Probe;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Backoff;
import kemudi.model.lifecycle.Threads;
import kemudi.model.lifecycle.Timers;
import kemudi.node.pods.plan.Health;
import org.jspecify.annotations.Nullable;

/// The `postStart` hook and the probes of one run of a container, each in its turn.
final class Checkup implements AutoCloseable {
  private static final Duration LONGEST_HOOK = Duration.ofHours(6);

  /// Until a probe first passes it is also tried between its periods, where a failure counts for
  /// nothing: a server that is up in 50 ms should not wait ten seconds to be called ready.
  private static final Backoff EAGER = new Backoff(Duration.ofMillis(20), Duration.ofSeconds(2));

  private enum Kind {
    STARTUP("Startup"),
    READINESS("Readiness"),
    LIVENESS("Liveness");

    final String word;

    Kind(String word) {
      this.word = word;
    }
  }

  /// What all of one pod's checkups work with.
  record Means(Checks checks, EventRecorder events, Timers timers, Runnable wake) {}

  private final Means means;
  private final Target target;
  private final ObjectReference about;
  private final Instant startedAt;
  private final WorkQueue<Kind> due;
  private final Map<Kind, Course> courses = new ConcurrentHashMap<>();
  private final Threads hook = new Threads("postStart hook");
  private Health health;
  private volatile boolean ending;

  /// `known` is what an earlier daemon found, or [#fresh] for a run that has just begun.
  Checkup(Means means, Target target, ObjectReference about, Instant startedAt, Health known) {
    this.means = means;
    this.target = target;
    this.about = about;
    this.startedAt = startedAt;
    this.health = known;
    this.due = new WorkQueue<>("probes", means.timers());
  }

  static Health fresh(Container spec) {
    return new Health(spec.lifecycleOrEmpty().postStart() == null, false, false, Optional.empty());
  }

  void start() {
    due.serve(Kind.values().length, kind -> requireNonNull(courses.get(kind)).step());
    if (health().hookDone()) {
      afterHook();
    } else {
      hook.start(this::runHook);
    }
  }

  synchronized Health health() {
    return health;
  }

  /// A container that is being stopped is no longer killed for failing, but may turn unready.
  void spare() {
    ending = true;
  }

  private void runHook() throws InterruptedException {
    Finding finding =
        means
            .checks()
            .hook(target.spec().lifecycleOrEmpty().postStartOrEmpty(), target, LONGEST_HOOK);
    if (finding.kind() == Finding.Kind.PASSED) {
      update(was -> new Health(true, false, false, was.verdict()));
      afterHook();
    } else if (!hook.isClosed()) {
      means
          .events()
          .warning(about, "FailedPostStartHook", "PostStartHook failed: " + finding.detail());
      condemn(new Health.Verdict("FailedPostStartHook", Optional.empty()));
    }
    means.wake().run();
  }

  private void afterHook() {
    if (health().started() || !begin(Kind.STARTUP, target.spec().startupProbe())) {
      afterStartup();
    }
  }

  private void afterStartup() {
    update(
        was ->
            new Health(
                true, true, was.ready() || target.spec().readinessProbe() == null, was.verdict()));
    begin(Kind.READINESS, target.spec().readinessProbe());
    begin(Kind.LIVENESS, target.spec().livenessProbe());
  }

  private boolean begin(Kind kind, @Nullable Probe probe) {
    if (probe == null) {
      return false;
    }
    Duration initial = Duration.ofSeconds(probe.initialDelaySeconds());
    Duration left = Duration.between(means.timers().instant(), startedAt.plus(initial));
    courses.put(kind, new Course(kind, probe));
    due.addAfter(kind, Collections.min(List.of(left, initial)));
    return true;
  }

  private void condemn(Health.Verdict verdict) {
    update(was -> new Health(was.hookDone(), was.started(), false, Optional.of(verdict)));
  }

  private synchronized void update(UnaryOperator<Health> change) {
    health = change.apply(health);
  }

  /// The runs of one probe.
  private final class Course {
    private final Kind kind;
    private final Probe probe;
    private Finding.Kind last = Finding.Kind.UNKNOWN;
    private int inARow;
    private int eagerTries;
    private boolean eager;
    private Duration nextPeriod = means.timers().elapsed();

    Course(Kind kind, Probe probe) {
      this.kind = kind;
      this.probe = probe;
      // A command costs too much to run more often than it was asked for.
      this.eager = kind != Kind.LIVENESS && probe.exec() == null && probe.successThreshold() <= 1;
    }

    Next step() {
      if (health().verdict().isPresent() || (ending && kind != Kind.READINESS)) {
        return Next.DONE;
      }
      Duration began = means.timers().elapsed();
      boolean counts = began.compareTo(nextPeriod) >= 0;
      if (counts) {
        nextPeriod = began.plusSeconds(Math.max(1, probe.periodSeconds()));
      }
      Finding finding =
          means
              .checks()
              .run(probe, target, Duration.ofSeconds(Math.max(1, probe.timeoutSeconds())));
      if (hook.isClosed()) {
        return Next.DONE;
      }
      if (counts || finding.kind() == Finding.Kind.PASSED) {
        Health before = health();
        record(finding);
        if (!health().equals(before)) {
          means.wake().run();
        }
      }
      Next periodic = Next.after(nextPeriod.minus(means.timers().elapsed()));
      if (kind == Kind.STARTUP && health().started()) {
        return Next.DONE;
      }
      return eager && eagerTries < 30
          ? periodic.orSooner(Next.after(EAGER.after(++eagerTries)))
          : periodic;
    }

    private void record(Finding finding) {
      if (finding.kind() == Finding.Kind.UNKNOWN) {
        means
            .events()
            .warning(about, "Unhealthy", kind.word + " probe errored: " + finding.detail());
        return;
      }
      inARow = finding.kind() == last ? inARow + 1 : 1;
      last = finding.kind();
      boolean passed = last == Finding.Kind.PASSED;
      eager &= !passed;
      if (!passed) {
        means
            .events()
            .warning(about, "Unhealthy", kind.word + " probe failed: " + finding.detail());
      }
      if (inARow >= (passed ? probe.successThreshold() : probe.failureThreshold())) {
        conclude(passed);
      }
    }

    private void conclude(boolean passed) {
      if (kind == Kind.READINESS) {
        update(was -> new Health(true, true, passed && was.verdict().isEmpty(), was.verdict()));
      } else if (!passed) {
        String why =
            "Container %s failed %s probe, will be restarted"
                .formatted(target.spec().name(), kind.word.toLowerCase(Locale.ROOT));
        condemn(
            new Health.Verdict(
                why,
                Optional.ofNullable(probe.terminationGracePeriodSeconds())
                    .map(seconds -> Duration.ofSeconds(Math.min(seconds, Integer.MAX_VALUE)))));
      } else if (kind == Kind.STARTUP) {
        afterStartup();
      }
    }
  }

  @Override
  public void close() {
    hook.close();
    due.close();
  }
}
