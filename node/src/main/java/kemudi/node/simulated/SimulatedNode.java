package kemudi.node.simulated;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.object.ObjectKey;
import kemudi.model.storage.FolderOrder;
import kemudi.model.value.Quantity;
import kemudi.node.agent.Registration;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.Footing;
import kemudi.node.pods.Pods;
import kemudi.node.pods.Surroundings;
import kemudi.node.pods.config.Allowances;
import kemudi.node.pods.logs.LogFiles;
import kemudi.node.pods.volumes.PodFolders;
import kemudi.node.pods.volumes.VolumeFolders;
import kemudi.node.runtime.RuntimeState;

/// The wiring of one simulated node.
final class SimulatedNode implements Component {
  private static final RuntimeState UP = new RuntimeState.Up("simulated://1", Optional.empty());

  private final NodeContext context;
  private final Path folder;
  private final ScriptedRuntime runtime;
  private final Pods pods;
  private final Registration registration;
  private final Lifecycle parts = new Lifecycle();

  /// It takes over the context's informers and events, and `folder`, which it deletes in the end.
  SimulatedNode(NodeContext context, Path folder, NodeShape shape, Script script) {
    this.context = context;
    this.folder = folder;
    EmptyMachine machine = new EmptyMachine(shape.capacity());
    runtime = new ScriptedRuntime(context, script, this::wake);
    long memory = shape.capacity().getOrDefault("memory", Quantity.ZERO).longValue();
    pods =
        new Pods(
            context,
            new Surroundings(
                runtime,
                () -> UP,
                machine,
                runtime,
                machine,
                new PodFolders(context.layout(), machine),
                new LogFiles(context.layout().logs()),
                context.layout().config(),
                new Allowances(memory, true),
                shape.capacity(),
                machine,
                Optional.empty(),
                false),
            Footing.API_ALONE);
    registration =
        new Registration(
            context,
            machine,
            new Registration.Choices(shape.labels(), shape.taints(), shape.capacity()),
            () -> UP,
            () -> runtime.range().isPresent(),
            Map::of);
  }

  private void wake(String podUid) {
    pods.wake(podUid);
  }

  @Override
  public void start() {
    parts.own(() -> SafeFiles.deleteTree(folder));
    parts.own(context.events());
    parts.own(runtime);
    parts.start(context.informers());
    parts.start(registration);
    parts.start(pods);
    parts.start(new VolumeFolders(context, SimulatedNode::pretend));
  }

  private static FolderOrder pretend(FolderOrder order) {
    boolean making = order.stage() == FolderOrder.Stage.MAKE;
    return new FolderOrder(
        order.volume(),
        making ? FolderOrder.Stage.MADE : FolderOrder.Stage.DELETED,
        FolderOrder.home(Layout.SYSTEM).resolve(order.path()).toString(),
        "");
  }

  /// Has its pods follow a script that has changed.
  void review() {
    runtime.review();
    pods.wakeAll();
  }

  boolean exit(ObjectKey pod, String container, int code) {
    return runtime.exit(pod, container, code);
  }

  @Override
  public void close() {
    parts.close();
  }
}
