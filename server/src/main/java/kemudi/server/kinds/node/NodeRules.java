package kemudi.server.kinds.node;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeAddress;
import kemudi.model.api.core.NodeSpec;
import kemudi.model.api.core.NodeSystemInfo;
import kemudi.model.object.ResourceType;
import kemudi.model.workload.defaults.VolumeDefaults;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;

/// The Node kind.
final class NodeRules implements KindRules<Node> {
  private static final Traits TRAITS =
      Traits.USUAL.shortNames("no").with(Trait.STATUS_ON_CREATE, Trait.QUALIFIED_FINALIZERS);
  private final List<Subresource<Node>> streams;

  NodeRules(List<Subresource<Node>> streams) {
    this.streams = streams;
  }

  @Override
  public ResourceType<Node> type() {
    return Node.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Node withDefaults(Node node) {
    return node.editSpec(NodeRules::withPodRanges)
        .editStatus(
            status ->
                status
                    .withCapacity(VolumeDefaults.rounded(status.capacity()))
                    .withAllocatable(
                        VolumeDefaults.rounded(
                            status.allocatable().isEmpty()
                                ? status.capacity()
                                : status.allocatable())));
  }

  /// `podCIDR` is the first of `podCIDRs`. Where they disagree it wins, for old writers know no
  /// other.
  private static NodeSpec withPodRanges(NodeSpec spec) {
    String first = spec.podCIDRs().isEmpty() ? "" : spec.podCIDRs().getFirst();
    if (spec.podCIDR().isEmpty()) {
      return spec.withPodCIDR(first);
    }
    return spec.podCIDR().equals(first) ? spec : spec.withPodCIDRs(List.of(spec.podCIDR()));
  }

  /// Drops the fields of dynamic kubelet configuration, which no longer exists.
  @Override
  public Node prepareCreate(Node node, WriteContext context) {
    return node.editSpec(spec -> spec.withConfigSource(null))
        .editStatus(status -> status.withConfig(null));
  }

  @Override
  public Node prepareUpdate(Node node, Node old, WriteContext context) {
    return prepareCreate(node, context);
  }

  @Override
  public void validate(Node node, FieldErrors errors) {
    NodeChecks.validate(node, errors);
  }

  @Override
  public void validateUpdate(Node node, Node old, FieldErrors errors) {
    NodeChecks.update(node, old, errors);
  }

  @Override
  public List<String> warnings(Node node) {
    List<String> warnings = new ArrayList<>();
    if (!node.spec().externalID().isEmpty()) {
      warnings.add("spec.externalID: this field is deprecated, and is unused by Kubernetes");
    }
    List<String> ranges = node.spec().podCIDRs();
    for (int i = 0; i < ranges.size(); i++) {
      AddressChecks.rangeWarning("spec.podCIDRs[" + i + "]", ranges.get(i))
          .ifPresent(warnings::add);
    }
    return warnings;
  }

  @Override
  public List<Subresource<Node>> subresources() {
    Subresource<Node> status =
        Subresource.<Node>status(
            (node, old, errors) -> {
              validate(node, errors);
              validateUpdate(node, old, errors);
            });
    return Stream.concat(streams.stream(), Stream.of(status)).toList();
  }

  @Override
  public List<Column<Node>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Status", NodeRules::status),
        Column.text("Roles", NodeRules::roles),
        Column.age(),
        Column.text("Version", node -> node.status().nodeInfo().kubeletVersion()),
        address("Internal-IP", "InternalIP"),
        address("External-IP", "ExternalIP"),
        system("OS-Image", NodeSystemInfo::osImage),
        system("Kernel-Version", NodeSystemInfo::kernelVersion),
        system("Container-Runtime", NodeSystemInfo::containerRuntimeVersion));
  }

  private static String status(Node node) {
    String readiness =
        node.status().conditions().stream()
            .filter(each -> each.type().equals("Ready"))
            .findFirst()
            .map(ready -> ready.status().equals("True") ? "Ready" : "NotReady")
            .orElse("Unknown");
    return node.spec().unschedulable() ? readiness + ",SchedulingDisabled" : readiness;
  }

  private static String roles(Node node) {
    String prefix = "node-role.kubernetes.io/";
    Stream<String> inKeys =
        node.labels().keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .map(key -> key.substring(prefix.length()));
    return Column.orNone(
        Stream.concat(inKeys, Stream.ofNullable(node.labels().get("kubernetes.io/role")))
            .filter(role -> !role.isEmpty())
            .distinct()
            .sorted()
            .collect(joining(",")));
  }

  private static Column<Node> address(String name, String type) {
    return Column.<Node>text(
            name,
            node ->
                node.status().addresses().stream()
                    .filter(each -> each.type().equals(type))
                    .map(NodeAddress::address)
                    .findFirst()
                    .orElse("<none>"))
        .wide();
  }

  private static Column<Node> system(String name, Function<NodeSystemInfo, String> fact) {
    return Column.<Node>text(
            name,
            node -> {
              String value = fact.apply(node.status().nodeInfo());
              return value.isEmpty() ? "<unknown>" : value;
            })
        .wide();
  }

  @Override
  public Map<String, Function<Node, String>> selectableFields() {
    return Map.of("spec.unschedulable", node -> String.valueOf(node.spec().unschedulable()));
  }
}
