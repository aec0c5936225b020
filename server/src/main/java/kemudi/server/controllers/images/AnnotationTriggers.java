package kemudi.server.controllers.images;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.TagEvent;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.image.PullSpecs;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.context.ServerContext;

/// Sets the containers that a workload's `image.openshift.io/triggers` names to the images of the
/// tags that they follow.
public final class AnnotationTriggers<T extends Resource<T>> implements Component {
  static final String ANNOTATION = "image.openshift.io/triggers";
  private static final Pattern CONTAINER =
      Pattern.compile(
          "spec\\.(?:jobTemplate\\.spec\\.)?template\\.spec\\.(containers|initContainers)\\[(?:(\\d{1,4})|\\?\\(@\\.name\\s*==\\s*[\"']([^\"']+)[\"']\\))]\\.image");

  private final ServerContext context;
  private final Informer<T> workloads;
  private final Informer<ImageStream> streams;
  private final EventRecorder events;
  private final WorkQueue<ObjectKey> queue;

  public AnnotationTriggers(ServerContext context, ResourceType<T> type) {
    this.context = context;
    this.workloads = context.informers().of(type);
    this.streams = context.informers().of(ImageStream.TYPE);
    this.events =
        new EventRecorder(context.client(), context.timers(), "image-trigger-controller", "");
    this.queue = new WorkQueue<>("image triggers of " + type.resource(), context.timers());
  }

  @Override
  public void start() {
    Index<ObjectKey, T> byStream =
        workloads.index(
            "image trigger",
            workload ->
                triggers(workload).orElse(List.of()).stream()
                    .flatMap(
                        trigger ->
                            PullSpecs.streamOf(
                                new ObjectReference(trigger.object("from")), workload.namespace())
                                .stream())
                    .distinct()
                    .toList());
    workloads.onEvent(
        (before, after) -> {
          if (after != null
              && after.annotations().containsKey(ANNOTATION)
              && (before == null
                  || before.metadata().generation() != after.metadata().generation()
                  || !before.annotations().equals(after.annotations()))) {
            queue.add(after.key());
          }
        });
    streams.onChange(
        stream -> byStream.get(stream.key()).forEach(workload -> queue.add(workload.key())));
    queue.serve(
        1,
        key -> {
          context
              .client()
              .find(workloads.type(), key)
              .filter(workload -> !workload.isDeleting())
              .ifPresent(this::reconcile);
          return Next.DONE;
        });
  }

  /// Empty if the annotation cannot be read.
  private static Optional<List<JsonObject>> triggers(Resource<?> workload) {
    String text = workload.annotations().get(ANNOTATION);
    try {
      return text == null
          ? Optional.of(List.of())
          : JsonReader.read(text) instanceof JsonArray list
              ? Optional.of(list.objects())
              : Optional.empty();
    } catch (MalformedException _) {
      return Optional.empty();
    }
  }

  private void reconcile(T workload) {
    Optional<List<JsonObject>> triggers = triggers(workload);
    if (triggers.isEmpty()) {
      events.warning(
          workload.reference(),
          "InvalidImageTrigger",
          ANNOTATION + " is not a JSON list: write it with `oc set triggers`");
    }
    JsonObject changed = workload.json();
    for (JsonObject trigger : triggers.orElse(List.of())) {
      ObjectReference from = new ObjectReference(trigger.object("from"));
      Matcher path = CONTAINER.matcher(trigger.string("fieldPath"));
      if (!path.matches()) {
        events.warning(
            workload.reference(),
            "InvalidImageTrigger",
            "The fieldPath \""
                + trigger.string("fieldPath")
                + "\" is not of the form spec.template.spec.containers[?(@.name==\"NAME\")].image");
      } else if (!trigger.isTrue("paused") && !trigger.string("paused").equals("true")) {
        Optional<TagEvent> image = new PullSpecs(streams::find).find(from, workload.namespace());
        if (image.isPresent()) {
          changed = withImage(changed, path, image.get().dockerImageReference());
        }
      }
    }
    if (!changed.equals(workload.json())) {
      context.client().update(workloads.type().view(changed));
    }
  }

  private static JsonObject withImage(JsonObject workload, Matcher path, String image) {
    UnaryOperator<JsonObject> inPod =
        pod -> {
          List<JsonObject> containers = new ArrayList<>(pod.array(path.group(1)).objects());
          for (int i = 0; i < containers.size(); i++) {
            if (String.valueOf(i).equals(path.group(2))
                || containers.get(i).string("name").equals(path.group(3))) {
              containers.set(i, containers.get(i).with("image", image));
              return pod.with(path.group(1), JsonArray.from(containers, container -> container));
            }
          }
          return pod;
        };
    UnaryOperator<JsonObject> inOwner =
        owner ->
            owner.edit(
                "spec", spec -> spec.edit("template", template -> template.edit("spec", inPod)));
    return workload.object("spec").has("jobTemplate")
        ? workload.edit("spec", spec -> spec.edit("jobTemplate", inOwner))
        : inOwner.apply(workload);
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
