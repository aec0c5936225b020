package kemudi.server.kinds.devices;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import kemudi.model.api.core.NodeSelector;
import kemudi.model.api.resource.Device;
import kemudi.model.api.resource.DeviceAttribute;
import kemudi.model.api.resource.DeviceCapacity;
import kemudi.model.api.resource.ResourcePool;
import kemudi.model.api.resource.ResourceSlice;
import kemudi.model.api.resource.ResourceSliceSpec;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.spec.AffinityChecks;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The ResourceSlice kind.
final class ResourceSliceRules implements KindRules<ResourceSlice> {
  private static final int MOST_DEVICES = 128;
  private static final int LONGEST_VALUE = 64;
  private static final String NUMBER = "(?:0|[1-9]\\d*)";
  private static final String PRERELEASE = "(?:" + NUMBER + "|\\d*[a-zA-Z-][0-9a-zA-Z-]*)";
  private static final Pattern SEMANTIC_VERSION =
      Pattern.compile(
          "(?:"
              + NUMBER
              + "\\.){2}"
              + NUMBER
              + "(?:-"
              + PRERELEASE
              + "(?:\\."
              + PRERELEASE
              + ")*)?(?:\\+[0-9a-zA-Z-]+(?:\\.[0-9a-zA-Z-]+)*)?");

  @Override
  public ResourceType<ResourceSlice> type() {
    return ResourceSlice.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.GENERATION, Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public ResourceSlice prepareCreate(ResourceSlice slice, WriteContext context) {
    return slice.editSpec(
        spec ->
            spec.withPerDeviceNodeSelection(null)
                .withSharedCounters(List.of())
                .editEachOfDevices(
                    device ->
                        Device.EMPTY
                            .withName(device.name())
                            .withAttributes(device.attributes())
                            .withCapacity(withoutPolicies(device.capacity()))));
  }

  private static Map<String, DeviceCapacity> withoutPolicies(Map<String, DeviceCapacity> capacity) {
    Map<String, DeviceCapacity> plain = new TreeMap<>(capacity);
    plain.replaceAll((_, amount) -> amount.withRequestPolicy(null));
    return plain;
  }

  @Override
  public ResourceSlice prepareUpdate(ResourceSlice slice, ResourceSlice old, WriteContext context) {
    return prepareCreate(slice, context);
  }

  @Override
  public void validate(ResourceSlice slice, FieldErrors errors) {
    ResourceSliceSpec spec = slice.spec();
    ResourcePool pool = spec.pool();
    DeviceChecks.driver(spec.driver(), errors.at("spec", "driver"));
    DeviceChecks.pool(pool.name(), errors.at("spec", "pool", "name"));
    errors
        .at("spec", "pool", "resourceSliceCount")
        .require(
            pool.resourceSliceCount() > 0, pool.resourceSliceCount(), "must be greater than zero");
    errors
        .at("spec", "pool", "generation")
        .require(
            pool.generation() >= 0, pool.generation(), "must be greater than or equal to zero");
    nodes(spec, errors.at("spec"));
    DeviceChecks.named(
        spec.devices(),
        MOST_DEVICES,
        Device::name,
        errors.at("spec", "devices"),
        ResourceSliceRules::device);
  }

  private static void nodes(ResourceSliceSpec spec, FieldErrors errors) {
    List<String> set = new ArrayList<>();
    String node = spec.nodeName();
    if (node != null
        && errors
            .at("nodeName")
            .require(!node.isEmpty(), node, "must be either unset or set to a non-empty string")) {
      set.add("`nodeName`");
      errors.at("nodeName").requireName(node, NameRule.DNS_SUBDOMAIN);
    }
    NodeSelector selector = spec.nodeSelector();
    if (selector != null) {
      set.add("`nodeSelector`");
      AffinityChecks.nodeSelector(selector, errors.at("nodeSelector"));
      errors
          .at("nodeSelector", "nodeSelectorTerms")
          .require(
              selector.nodeSelectorTerms().size() == 1,
              selector.nodeSelectorTerms().isEmpty() ? null : selector.nodeSelectorTerms(),
              "must have exactly one node selector term");
    }
    if (spec.allNodes() != null
        && errors
            .at("allNodes")
            .require(spec.allNodesOr(false), false, "must be either unset or set to true")) {
      set.add("`allNodes`");
    }
    String choice =
        "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required";
    if (set.isEmpty()) {
      errors.required(choice);
    }
    errors.require(
        set.size() < 2,
        "{" + String.join(", ", set) + "}",
        choice + ", but multiple fields are set");
  }

  private static void device(Device device, FieldErrors errors) {
    errors.at("name").requireName(device.name(), NameRule.DNS_LABEL);
    device
        .attributes()
        .forEach(
            (name, attribute) -> {
              DeviceChecks.attributeName(name, errors.at("attributes").key(name));
              attribute(attribute, errors.at("attributes").key(name));
            });
    device
        .capacity()
        .keySet()
        .forEach(name -> DeviceChecks.attributeName(name, errors.at("capacity").key(name)));
    int facts = device.attributes().size() + device.capacity().size();
    errors.require(
        facts <= DeviceChecks.MOST,
        facts,
        "the total number of attributes and capacities must not exceed " + DeviceChecks.MOST);
  }

  private static void attribute(DeviceAttribute attribute, FieldErrors errors) {
    errors.at("string").requireAtMostBytes(attribute.stringOr(""), LONGEST_VALUE);
    String version = attribute.version();
    if (version != null) {
      errors.at("version").requireAtMostBytes(version, LONGEST_VALUE);
      errors
          .at("version")
          .require(
              version.length() > LONGEST_VALUE || SEMANTIC_VERSION.matcher(version).matches(),
              version,
              "must be a string compatible with semver.org spec 2.0.0");
    }
    if (attribute.json().isEmpty()) {
      errors.required("exactly one value must be specified");
    }
    errors.require(attribute.json().size() < 2, attribute, "exactly one value must be specified");
  }

  @Override
  public void validateUpdate(ResourceSlice slice, ResourceSlice old, FieldErrors errors) {
    errors
        .at("spec", "pool", "name")
        .requireUnchanged(slice.spec().pool().name(), old.spec().pool().name());
    errors.at("spec", "driver").requireUnchanged(slice.spec().driver(), old.spec().driver());
    errors.at("spec", "nodeName").requireUnchanged(slice.spec().nodeName(), old.spec().nodeName());
  }

  @Override
  public List<String> warnings(ResourceSlice slice) {
    return DeviceChecks.warning(type());
  }

  @Override
  public Map<String, Function<ResourceSlice, String>> selectableFields() {
    return Map.of(
        "spec.nodeName",
        slice -> slice.spec().nodeNameOr(""),
        "spec.driver",
        slice -> slice.spec().driver());
  }

  @Override
  public List<Column<ResourceSlice>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Node", slice -> slice.spec().nodeNameOr("")),
        Column.text("Driver", slice -> slice.spec().driver()),
        Column.text("Pool", slice -> slice.spec().pool().name()),
        Column.age());
  }
}
