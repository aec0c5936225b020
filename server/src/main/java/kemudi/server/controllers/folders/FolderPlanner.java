package kemudi.server.controllers.folders;

import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeSelector;
import kemudi.model.api.core.NodeSelectorRequirement;
import kemudi.model.api.core.NodeSelectorTerm;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.PersistentVolumeClaimSpec;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.storage.Claims;
import kemudi.model.storage.FolderOrder;
import kemudi.model.storage.FolderOrder.Stage;
import kemudi.model.value.Quantity;
import kemudi.server.controllers.ownership.Finalizers;

/// Decides the next step in the life of one built-in volume.
///
/// @param volume the volume's name
/// @param node where its folder is or will be, if that node exists
record FolderPlanner(String volume, Optional<Node> node) {
  static final String PROVISIONER = Claims.BUILT_IN_PROVISIONER;
  static final String NODE = "kemudi/node";

  /// Keeps a volume until its folder is dealt with, even if it is deleted before its claim.
  private static final String FINALIZER = "kemudi/folder";

  private static final String HOSTNAME = "kubernetes.io/hostname";
  private static final int LONGEST_FOLDER_NAME = 255;

  /// One write, or one thing to tell.
  sealed interface Action {}

  record Update<T extends Resource<T>>(T before, T after) implements Action {}

  record Create(PersistentVolume volume, PersistentVolumeClaim claim) implements Action {}

  record Delete(PersistentVolume volume) implements Action {}

  record Warn(ObjectReference about, String reason, String message) implements Action {}

  /// For a claim that waits. `parent` is the setting that says where folders go.
  Optional<Action> provide(PersistentVolumeClaim claim, StorageClass storageClass, String parent) {
    PersistentVolumeClaimSpec spec = claim.spec();
    if (spec.volumeModeOr("").equals("Block")
        || spec.selector() != null
        || spec.dataSourceRef() != null
        || spec.dataSource() != null) {
      return refuse(
          claim,
          "the built-in storage makes empty folders: it serves no volumeMode Block, selector or dataSource");
    } else if (Claims.selectedNode(claim).isEmpty()) {
      return Claims.waitsForConsumer(storageClass)
          ? Optional.empty()
          : refuse(
              claim, "a class of " + PROVISIONER + " needs volumeBindingMode WaitForFirstConsumer");
    } else if (node.isEmpty()) {
      return Optional.of(
          new Update<>(
              claim,
              claim.editMetadata(
                  metadata -> metadata.removeFromAnnotations(Claims.SELECTED_NODE))));
    }
    FolderOrder order = order().orElse(null);
    if (order != null && order.stage() == Stage.MADE) {
      return Optional.of(
          new Create(describe(claim, storageClass, node.get(), order.path()), claim));
    }
    String name = volume + "_" + claim.namespace() + "_" + claim.name();
    String path =
        (parent.isEmpty() ? "" : parent + "/")
            + name.substring(0, Math.min(name.length(), LONGEST_FOLDER_NAME));
    if (order == null
        || order.stage() == Stage.DELETED
        || (!order.error().isEmpty() && !order.path().equals(path))) {
      return give(Stage.MAKE, path);
    }
    return order.error().isEmpty()
        ? Optional.empty()
        : refuse(claim, "node " + node.get().name() + " cannot make the folder: " + order.error());
  }

  /// For a volume that exists.
  Optional<Action> keep(PersistentVolume made) {
    boolean doomed =
        made.status().phase().equals("Released")
            && made.spec().persistentVolumeReclaimPolicy().equals("Delete");
    FolderOrder order = order().orElse(null);
    if (!doomed) {
      return order != null
          ? withdraw(order)
          : made.isDeleting() && !made.status().phase().equals("Bound")
              ? letGo(made)
              : Optional.empty();
    } else if (node.isEmpty()) {
      return made.isDeleting()
          ? letGo(made)
          : Optional.of(
              new Warn(
                  made.reference(),
                  "VolumeFailedDelete",
                  "its node is gone: delete the volume by hand, or join the node again"));
    } else if (order == null || order.stage() == Stage.MADE) {
      return give(Stage.DELETE, made.spec().localOrEmpty().path());
    } else if (order.stage() == Stage.DELETED) {
      return made.isDeleting() ? letGo(made) : Optional.of(new Delete(made));
    }
    return order.error().isEmpty()
        ? Optional.empty()
        : Optional.of(new Warn(made.reference(), "VolumeFailedDelete", order.error()));
  }

  /// For an order that no claim and no volume needs. A folder that got no volume was never used.
  Optional<Action> abandon() {
    return order()
        .flatMap(
            order ->
                order.stage() == Stage.MADE
                    ? give(Stage.DELETE, order.path())
                    : order.isOpen() && order.error().isEmpty()
                        ? Optional.empty()
                        : withdraw(order));
  }

  private Optional<FolderOrder> order() {
    return node.stream()
        .flatMap(each -> FolderOrder.on(each).stream())
        .filter(order -> order.volume().equals(volume))
        .findFirst();
  }

  private Optional<Action> give(Stage stage, String path) {
    return node.map(
        each -> new Update<>(each, new FolderOrder(volume, stage, path, "").writtenOn(each)));
  }

  private Optional<Action> withdraw(FolderOrder order) {
    return node.map(each -> new Update<>(each, order.removedFrom(each)));
  }

  private static Optional<Action> letGo(PersistentVolume made) {
    return Optional.of(new Update<>(made, Finalizers.without(made, FINALIZER)));
  }

  private static Optional<Action> refuse(PersistentVolumeClaim claim, String why) {
    return Optional.of(new Warn(claim.reference(), "ProvisioningFailed", why));
  }

  private PersistentVolume describe(
      PersistentVolumeClaim claim, StorageClass storageClass, Node home, String path) {
    String hostname = home.labels().get(HOSTNAME);
    NodeSelectorRequirement in = NodeSelectorRequirement.EMPTY.withOperator("In");
    NodeSelectorTerm there =
        hostname == null
            ? NodeSelectorTerm.EMPTY.addToMatchFields(
                in.withKey("metadata.name").addToValues(home.name()))
            : NodeSelectorTerm.EMPTY.addToMatchExpressions(
                in.withKey(HOSTNAME).addToValues(hostname));
    return PersistentVolume.TYPE
        .named(ObjectKey.cluster(volume))
        .editMetadata(
            metadata ->
                metadata
                    .putInAnnotations(Claims.PROVISIONED_BY, PROVISIONER)
                    .putInAnnotations(NODE, home.name())
                    .addToFinalizers(FINALIZER))
        .editSpec(
            spec ->
                spec.withClaimRef(claim.reference())
                    .withStorageClassName(storageClass.name())
                    .withCapacity(
                        Map.of(
                            "storage",
                            claim
                                .spec()
                                .resources()
                                .requests()
                                .getOrDefault("storage", Quantity.ZERO)))
                    .withAccessModes(claim.spec().accessModes())
                    .withPersistentVolumeReclaimPolicy(storageClass.reclaimPolicyOr("Delete"))
                    .editLocal(local -> local.withPath(path))
                    .editNodeAffinity(
                        affinity ->
                            affinity.withRequired(
                                NodeSelector.EMPTY.addToNodeSelectorTerms(there))));
  }
}
