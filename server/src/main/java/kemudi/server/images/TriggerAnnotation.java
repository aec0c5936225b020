package kemudi.server.images;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.image.TagEvent;
import kemudi.model.image.PullSpecs;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;

/// A workload's `image.openshift.io/triggers`: which containers follow which tags.
///
/// @param problems what is wrong with the annotation; the triggers are those of it that are sound
public record TriggerAnnotation(String namespace, List<Trigger> triggers, List<String> problems) {
  public static final String KEY = "image.openshift.io/triggers";
  public static final List<ResourceType<?>> WORKLOADS =
      List.of(Deployment.TYPE, StatefulSet.TYPE, DaemonSet.TYPE, CronJob.TYPE);

  private static final Pattern CONTAINER =
      Pattern.compile(
          "spec\\.(?:jobTemplate\\.spec\\.)?template\\.spec\\.(containers|initContainers)\\[(?:(\\d{1,4})|\\?\\(@\\.name\\s*==\\s*[\"']([^\"']+)[\"']\\))]\\.image");

  /// One container that follows a tag.
  ///
  /// @param list `containers` or `initContainers`
  /// @param index the container's place in it; -1 if the name is given instead
  public record Trigger(ObjectReference from, String list, int index, String name) {}

  public static TriggerAnnotation of(JsonObject workload) {
    JsonObject metadata = workload.object("metadata");
    List<Trigger> triggers = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (JsonObject entry : entries(metadata.object("annotations").string(KEY), problems)) {
      Matcher path = CONTAINER.matcher(entry.string("fieldPath"));
      if (!path.matches()) {
        problems.add(
            KEY
                + ": the fieldPath \""
                + entry.string("fieldPath")
                + "\" is not of the form spec.template.spec.containers[?(@.name==\"NAME\")].image");
      } else if (!entry.isTrue("paused") && !entry.string("paused").equals("true")) {
        JsonObject from = entry.object("from");
        triggers.add(
            new Trigger(
                ObjectReference.EMPTY
                    .withKind(from.string("kind"))
                    .withNamespace(from.string("namespace"))
                    .withName(from.string("name")),
                path.group(1),
                path.group(2) == null ? -1 : Integer.parseInt(path.group(2)),
                requireNonNullElse(path.group(3), "")));
      }
    }
    return new TriggerAnnotation(metadata.string("namespace"), triggers, problems);
  }

  private static List<JsonObject> entries(String text, List<String> problems) {
    try {
      if (text.isEmpty()) {
        return List.of();
      }
      if (JsonReader.read(text) instanceof JsonArray list) {
        return list.objects();
      }
    } catch (MalformedException _) {
      // It is told below.
    }
    problems.add(KEY + " is not a JSON list: write it with `oc set triggers`");
    return List.of();
  }

  public List<ObjectKey> streams() {
    return triggers.stream()
        .flatMap(trigger -> PullSpecs.streamOf(trigger.from(), namespace).stream())
        .distinct()
        .toList();
  }

  /// The workload with the present image of each tag that has one.
  public JsonObject applyTo(JsonObject workload, PullSpecs specs) {
    JsonObject result = workload;
    for (Trigger trigger : triggers) {
      Optional<TagEvent> image = specs.find(trigger.from(), namespace);
      if (image.isPresent()) {
        UnaryOperator<JsonObject> inOwner =
            owner ->
                owner.edit(
                    "spec",
                    spec ->
                        spec.edit(
                            "template",
                            template ->
                                template.edit(
                                    "spec",
                                    pod ->
                                        withImage(
                                            pod, trigger, image.get().dockerImageReference()))));
        result =
            result.object("spec").has("jobTemplate")
                ? result.edit("spec", spec -> spec.edit("jobTemplate", inOwner))
                : inOwner.apply(result);
      }
    }
    return result;
  }

  private static JsonObject withImage(JsonObject pod, Trigger trigger, String image) {
    List<JsonObject> containers = new ArrayList<>(pod.array(trigger.list()).objects());
    for (int i = 0; i < containers.size(); i++) {
      if (i == trigger.index() || containers.get(i).string("name").equals(trigger.name())) {
        containers.set(i, containers.get(i).with("image", image));
        return pod.with(trigger.list(), JsonArray.from(containers, container -> container));
      }
    }
    return pod;
  }
}
