package kemudi.server.kinds.networking;

import java.util.List;
import java.util.Locale;
import kemudi.model.api.networking.IPAddress;
import kemudi.model.api.networking.ParentReference;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;

/// The IPAddress kind: an address, and the object that holds it.
final class IpAddressRules implements KindRules<IPAddress> {
  @Override
  public ResourceType<IPAddress> type() {
    return IPAddress.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL
        .named(IpAddressRules::nameProblems)
        .shortNames("ip")
        .with(Trait.QUALIFIED_FINALIZERS);
  }

  private static List<String> nameProblems(String name) {
    return AddressChecks.parse(name)
        .map(
            address ->
                address.toString().equals(name)
                    ? List.<String>of()
                    : List.of(
                        address.isV6()
                            ? "must be in canonical form (\"" + address + "\")"
                            : "must not have leading 0s"))
        .orElse(List.of("must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"));
  }

  @Override
  public void validate(IPAddress address, FieldErrors errors) {
    ParentReference parent = address.spec().parentRef();
    FieldErrors at = errors.at("spec", "parentRef");
    if (parent == null) {
      at.required("");
      return;
    }
    if (!parent.group().isEmpty()) {
      at.at("group").requireName(parent.group(), NameRule.DNS_SUBDOMAIN);
    }
    at.at("resource").requireSetName(parent.resource(), NameRule.PATH_SEGMENT);
    at.at("name").requireSetName(parent.name(), NameRule.PATH_SEGMENT);
    if (!parent.namespace().isEmpty()) {
      at.at("namespace").requireName(parent.namespace(), NameRule.PATH_SEGMENT);
    }
  }

  @Override
  public void validateUpdate(IPAddress address, IPAddress old, FieldErrors errors) {
    errors
        .at("spec", "parentRef")
        .requireUnchanged(address.spec().parentRef(), old.spec().parentRef());
  }

  @Override
  public List<Column<IPAddress>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("ParentRef", address -> shown(address.spec().parentRefOrEmpty())));
  }

  private static String shown(ParentReference parent) {
    String resource =
        parent.group().isEmpty() ? parent.resource() : parent.resource() + "." + parent.group();
    return resource.toLowerCase(Locale.ROOT)
        + "/"
        + (parent.namespace().isEmpty() ? "" : parent.namespace() + "/")
        + parent.name();
  }
}
