package kemudi.server.controllers.builds;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.LocalObjectReference;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.core.Volume;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildSpec;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.api.rbac.Subject;
import kemudi.model.build.BuildImages;
import kemudi.model.build.BuildPods;
import kemudi.model.build.Builds;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;

/// Gives each Build its pod, and keeps its status in step with that pod.
public final class BuildController implements Component {
  /// How long a Build waits for objects that may come later in the same manifest.
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final Client client;
  private final Timers timers;
  private final Informer<Build> builds;
  private final Informer<Pod> pods;
  private final Index<String, Build> byConfig;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;

  /// The context's client must act as [BuildPods#CONTROLLER].
  public BuildController(ServerContext context) {
    client = context.client();
    timers = context.timers();
    builds = context.informers().of(Build.TYPE);
    pods = context.informers().of(Pod.TYPE);
    byConfig = builds.byControllerUid();
    queue = new WorkQueue<>("build-controller", timers);
    events = new EventRecorder(client, timers, "build-controller", "");
  }

  @Override
  public void start() {
    builds.onChange(
        build -> {
          queue.add(build.key());
          siblings(build).stream()
              .filter(other -> other.status().phase().equals(Builds.NEW))
              .forEach(other -> queue.add(other.key()));
        });
    pods.onChange(pod -> pod.controllerKey(Build.TYPE).ifPresent(queue::add));
    builds.awaitSynced();
    queue.serve(
        2,
        key -> {
          builds.find(key).filter(build -> !build.isDeleting()).ifPresent(this::reconcile);
          return Next.DONE;
        });
  }

  private List<Build> siblings(Build build) {
    return build.controller().stream()
        .flatMap(owner -> byConfig.get(owner.uid()).stream())
        .filter(other -> other.namespace().equals(build.namespace()))
        .toList();
  }

  private void reconcile(Build build) {
    Optional<Pod> namesake = client.find(Pod.TYPE, Builds.podKey(build));
    Optional<Pod> own = namesake.filter(pod -> isOfABuild(pod) && pod.isControlledBy(build));
    Instant now = timers.instant();
    if (Builds.hasEnded(build)) {
      own.filter(pod -> !pod.isDeleting() && isSuperfluous(pod, build)).ifPresent(client::delete);
    } else if (build.status().cancelled()) {
      // A message with no reason is the canceller's own.
      String why = build.status().reason().isEmpty() ? build.status().message() : "";
      write(
          build,
          BuildProgress.cancelled(
              build, why.isEmpty() ? "The build was cancelled by the user." : why, now));
    } else if (own.isPresent()) {
      write(build, BuildProgress.following(build, own.get(), now));
    } else if (!build.status().phase().equals(Builds.NEW)) {
      write(build, BuildProgress.podDeleted(build, now));
    } else if (namesake.isEmpty()) {
      switch (BuildProgress.turn(build, siblings(build))) {
        case START -> launch(build, now);
        case GIVE_WAY ->
            write(build, BuildProgress.cancelled(build, "A later build took its place.", now));
        case WAIT -> {}
      }
    } else if (!isOfABuild(
        namesake.get())) { // else it is of a deleted Build of this name, and soon gone
      write(
          build,
          BuildProgress.ended(
              build,
              Builds.ERROR,
              "BuildPodExists",
              "A pod named "
                  + namesake.get().name()
                  + " is in the way; delete it and start another build.",
              now));
    }
  }

  private static boolean isOfABuild(Pod pod) {
    return pod.annotations().containsKey(BuildPods.ORDER);
  }

  /// The pod of a Build that ran to its end is kept for its log.
  private static boolean isSuperfluous(Pod pod, Build ended) {
    return ended.status().phase().equals(Builds.CANCELLED)
        || ended.status().reason().equals("CannotCreateBuildPod")
        || pod.spec().nodeName().isEmpty();
  }

  private void launch(Build build, Instant now) {
    BuildSpec spec = build.spec();
    Optional<ObjectReference> from = Builds.from(spec.strategy());
    Optional<String> image =
        from.flatMap(each -> BuildImages.input(client, build.namespace(), each));
    if (from.isPresent() && image.isEmpty()) {
      write(
          build,
          BuildProgress.ended(
              build,
              Builds.FAILED,
              "InvalidImageReference",
              "There is no image %s in namespace %s to build from; push or tag one."
                  .formatted(
                      from.get().name(), BuildImages.namespaceOf(from.get(), build.namespace())),
              now));
      return;
    }
    Pod pod =
        BuildPod.of(
            build.withSpec(
                image
                    .map(name -> spec.withStrategy(Builds.withFrom(spec.strategy(), name)))
                    .orElse(spec)),
            linkedLogins(build));
    Optional<String> missing = missingAccount(pod).or(() -> missingVolume(pod));
    Duration patience =
        Duration.between(now, build.metadata().creationTimestampOr(now).plus(GRACE));
    if (missing.isPresent() && patience.isPositive()) {
      write(
          build,
          BuildProgress.inPhase(
              build,
              Builds.NEW,
              "CannotCreateBuildPod",
              missing.get() + " does not exist yet.",
              now));
      queue.addAfter(build.key(), Duration.ofSeconds(1));
      return;
    }
    if (missing.isPresent()) {
      write(
          build,
          BuildProgress.ended(
              build,
              Builds.FAILED,
              "CannotCreateBuildPod",
              missing.get() + " does not exist; create it and start another build.",
              now));
      return;
    }
    Pod made;
    try {
      if (pod.spec().serviceAccountName().equals(BuildPod.ACCOUNT)) {
        provideAccount(build.namespace());
      }
      made = client.create(pod);
    } catch (ApiException e) {
      if (e.hasCause("NamespaceTerminating")) {
        return;
      }
      if (isFinal(e)) {
        write(
            build,
            BuildProgress.ended(build, Builds.FAILED, "CannotCreateBuildPod", e.getMessage(), now));
        return;
      }
      write(
          build,
          BuildProgress.inPhase(build, Builds.NEW, "CannotCreateBuildPod", e.getMessage(), now));
      throw e;
    }
    write(build, BuildProgress.following(build, made, now));
  }

  /// A policy would refuse the same pod again, but a full quota may have room later.
  private static boolean isFinal(ApiException refusal) {
    return Set.of(400, 403, 422).contains(refusal.code())
        && !String.valueOf(refusal.getMessage()).contains("exceeded quota");
  }

  /// What `oc secrets link builder NAME` has given the build's account, with or without
  /// `--for=pull`.
  private List<String> linkedLogins(Build build) {
    ServiceAccount account =
        client
            .find(
                ServiceAccount.TYPE,
                new ObjectKey(build.namespace(), BuildPod.accountOf(build.spec())))
            .orElse(ServiceAccount.EMPTY);
    return Stream.concat(
            account.secrets().stream().map(ObjectReference::name),
            account.imagePullSecrets().stream().map(LocalObjectReference::name))
        .filter(name -> !name.isEmpty())
        .distinct()
        .flatMap(name -> client.find(Secret.TYPE, new ObjectKey(build.namespace(), name)).stream())
        .filter(secret -> secret.type().startsWith("kubernetes.io/docker"))
        .map(Secret::name)
        .toList();
  }

  private Optional<String> missingAccount(Pod pod) {
    String name = pod.spec().serviceAccountName();
    return name.equals(BuildPod.ACCOUNT)
            || client.find(ServiceAccount.TYPE, new ObjectKey(pod.namespace(), name)).isPresent()
        ? Optional.empty()
        : Optional.of("ServiceAccount " + name);
  }

  /// A pod would wait for it for ever, and hold up the builds behind it.
  private Optional<String> missingVolume(Pod pod) {
    for (Volume volume : pod.spec().volumes()) {
      String secret = volume.secretOrEmpty().secretName();
      if (!secret.isEmpty()
          && client.find(Secret.TYPE, new ObjectKey(pod.namespace(), secret)).isEmpty()) {
        return Optional.of("Secret " + secret);
      }
      String map = volume.configMapOrEmpty().name();
      if (!map.isEmpty()
          && client.find(ConfigMap.TYPE, new ObjectKey(pod.namespace(), map)).isEmpty()) {
        return Optional.of("ConfigMap " + map);
      }
    }
    return Optional.empty();
  }

  /// The account may push to its own namespace. Only a namespace that builds gets one.
  private void provideAccount(String namespace) {
    client.createIfAbsent(ServiceAccount.TYPE.named(new ObjectKey(namespace, BuildPod.ACCOUNT)));
    client.createIfAbsent(
        RoleBinding.TYPE
            .named(new ObjectKey(namespace, "system:image-builders"))
            .editRoleRef(
                role ->
                    role.withApiGroup("rbac.authorization.k8s.io")
                        .withKind("ClusterRole")
                        .withName("system:image-pusher"))
            .addToSubjects(
                Subject.EMPTY
                    .withKind("ServiceAccount")
                    .withNamespace(namespace)
                    .withName(BuildPod.ACCOUNT)));
  }

  private void write(Build build, Build wanted) {
    if (wanted.equals(build)) {
      return;
    }
    Build written = client.update(wanted);
    builds.awaitSeen(written);
    String phase = written.status().phase();
    if (!phase.equals(build.status().phase())) {
      switch (phase) {
        case Builds.RUNNING ->
            events.normal(
                build.reference(), "BuildStarted", "Build " + build.key() + " is now running");
        case Builds.COMPLETE ->
            events.normal(
                build.reference(),
                "BuildCompleted",
                "Build " + build.key() + " completed successfully");
        case Builds.CANCELLED ->
            events.normal(
                build.reference(),
                "BuildCancelled",
                "Build " + build.key() + " has been cancelled");
        case Builds.FAILED, Builds.ERROR ->
            events.warning(
                build.reference(),
                "BuildFailed",
                "Build " + build.key() + " failed: " + written.status().message());
        default -> {}
      }
    }
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
