package kemudi.node.pods;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.model.workload.PodFacts;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.config.Allowances;
import kemudi.node.pods.plan.Demands;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Situation;
import kemudi.node.pods.plan.Sizes;
import kemudi.node.pods.plan.Step;
import kemudi.node.pods.plan.Waiting;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.Observed;
import kemudi.node.runtime.PodGroups;
import kemudi.node.runtime.RuntimeFailure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Resizes one pod in place. What has been granted and given is noted in the pod's folder, since
/// the runtime remembers only what a container was created with.
final class Resizer {
  private static final Logger LOG = LoggerFactory.getLogger(Resizer.class);

  private final NodeContext context;
  private final Surroundings node;
  private final Admission admission;
  private final Path file;

  /// By container name.
  private final Map<String, ResourceRequirements> granted = new TreeMap<>();

  /// By container id.
  private final Map<String, ResourceRequirements> given = new TreeMap<>();

  private boolean everResized;
  private boolean underWay;
  private Optional<Waiting> pending = Optional.empty();
  private Optional<String> trouble = Optional.empty();
  private Optional<PodGroups.Limits> groupLimits = Optional.empty();

  Resizer(PodWorker.Crew crew, String podUid) {
    this.context = crew.context();
    this.node = crew.node();
    this.admission = crew.admission();
    this.file = node.folders().onDisk(podUid).resolve("sizes.json");
  }

  Sizes sizes() {
    return new Sizes(Map.copyOf(given), pending, trouble);
  }

  /// Grants what a pod asks for if the node has room, and returns it with what it is granted.
  Pod grant(Pod asked, Observed observed) throws IOException {
    if (granted.isEmpty()) {
      recall(asked, observed);
    }
    List<Member> members = Member.allOf(asked);
    Optional<Waiting> before = pending;
    pending = Optional.empty();
    if (members.stream()
        .allMatch(
            member ->
                Sizes.differences(grantedTo(member.spec()), member.spec().resources()).isEmpty())) {
      return asked;
    }
    Pod held = Sizes.resized(asked, this::grantedTo);
    if (!PodFacts.isActive(asked)) {
      return held;
    }
    pending = admission.resize(held, asked);
    if (pending.isPresent()) {
      Waiting why = pending.get();
      if (before.filter(last -> last.reason().equals(why.reason())).isEmpty()) {
        context
            .events()
            .warning(
                asked.reference(),
                "Resize" + why.reason(),
                "Pod resize " + why.reason() + ": " + why.message());
      }
      return held;
    }
    for (Member member : members) {
      granted.put(member.name(), member.spec().resources());
      // One that has ended by itself must not look as if it had been stopped for the resize.
      observed
          .latest(member.name())
          .filter(run -> run.exit().isPresent())
          .ifPresent(run -> given.put(run.id(), member.spec().resources()));
    }
    everResized = true;
    underWay = true;
    trouble = Optional.empty();
    save(observed);
    return asked;
  }

  private ResourceRequirements grantedTo(Container container) {
    return granted.getOrDefault(container.name(), container.resources());
  }

  private void recall(Pod pod, Observed observed) throws IOException {
    for (Member member : Member.allOf(pod)) {
      granted.put(
          member.name(),
          observed
              .latest(member.name())
              .flatMap(Sizes.UNCHANGED::of)
              .or(() -> member.reported(pod.status()).map(ContainerStatus::resources))
              .orElse(member.spec().resources()));
    }
    everResized = Files.exists(file);
    try {
      JsonObject saved =
          everResized ? JsonReader.readObject(Files.readAllBytes(file)) : JsonObject.EMPTY;
      read(saved.object("granted"), granted);
      read(saved.object("given"), given);
    } catch (MalformedException e) {
      LOG.warn("{} is unreadable, so the pod is resized anew: {}", file, e.getMessage());
    }
  }

  private static void read(JsonObject saved, Map<String, ResourceRequirements> sizes) {
    saved.keys().forEach(key -> sizes.put(key, new ResourceRequirements(saved.object(key))));
  }

  private void save(Observed observed) throws IOException {
    given.keySet().retainAll(observed.instances().stream().map(Instance::id).toList());
    SafeFiles.write(
        file,
        JsonWriter.text(JsonObject.of("granted", written(granted)).with("given", written(given))));
  }

  private static JsonObject written(Map<String, ResourceRequirements> sizes) {
    JsonObject all = JsonObject.EMPTY;
    for (var entry : sizes.entrySet()) {
      all = all.with(entry.getKey(), entry.getValue().json());
    }
    return all;
  }

  /// Keeps the pod's group wide enough for its containers as they are and as they are to be, so it
  /// grows before they do and shrinks after them.
  void follow(Situation situation) {
    if (!everResized || situation.observed().readySandbox().isEmpty()) {
      return;
    }
    Pod pod = situation.pod();
    PodGroups.Limits limits = Allowances.ofGroup(situation);
    if (!groupLimits.equals(Optional.of(limits))) {
      node.groups().limit(Allowances.group(pod), limits);
      groupLimits = Optional.of(limits);
    }
    if (underWay && !situation.isResizing()) {
      underWay = false;
      context.events().normal(pod.reference(), "ResizeCompleted", "Pod resize completed");
    }
  }

  /// Returns whether the container now has what it is granted.
  boolean give(Situation situation, Step.Resize step) throws IOException {
    Pod pod = situation.pod();
    Container spec = step.member().spec();
    String id = step.instance().id();
    // On cgroup v2 the kernel would take a limit below the use, and kill the container for it.
    long limit = Demands.amount(spec.resources().limits(), "memory").longValue();
    if (limit > 0 && limit < node.groups().workingSet(Allowances.group(pod), id)) {
      return fail(
          pod,
          "cannot decrease memory limits: container %s uses more than its new limit (%d)"
              .formatted(spec.name(), limit));
    }
    try {
      node.runtime().resizeContainer(id, node.allowances().of(pod, spec));
    } catch (RuntimeFailure e) {
      return fail(pod, e.getMessage());
    }
    given.put(id, spec.resources());
    save(situation.observed());
    return true;
  }

  private boolean fail(Pod pod, String why) {
    if (trouble.isEmpty()) {
      context.events().warning(pod.reference(), "ResizeError", "Pod resize error: " + why);
    }
    trouble = Optional.of(why);
    return false;
  }
}
