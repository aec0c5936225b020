package kemudi.server.kinds.apiregistration;

import java.util.List;
import kemudi.model.api.apiregistration.APIService;
import kemudi.model.api.apiregistration.APIServiceCondition;
import kemudi.model.api.apiregistration.APIServiceSpec;
import kemudi.model.api.apiregistration.ServiceReference;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// Says who serves one version of an API group: this server, or a Service.
public final class ApiServiceRules implements KindRules<APIService> {
  private static final int HTTPS_PORT = 443;

  @Override
  public ResourceType<APIService> type() {
    return APIService.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL
        .named(NameRule.PATH_SEGMENT)
        .inCategories("api-extensions")
        .with(Trait.VERSION_REQUIRED);
  }

  @Override
  public APIService withDefaults(APIService api) {
    ServiceReference service = api.spec().service();
    return service != null
        ? api.editSpec(spec -> spec.withService(service.withPort(service.portOr(HTTPS_PORT))))
        : api;
  }

  @Override
  public APIService prepareCreate(APIService api, WriteContext context) {
    return api.spec().service() == null ? Availability.LOCAL.shownOn(api, context.now()) : api;
  }

  @Override
  public void validate(APIService api, FieldErrors errors) {
    APIServiceSpec spec = api.spec();
    String name = spec.version() + "." + spec.group();
    errors
        .at("metadata", "name")
        .require(
            api.name().equals(name),
            api.name(),
            "must be spec.version+\".\"+spec.group: \"" + name + "\"");
    FieldErrors at = errors.at("spec");
    if (!spec.group().isEmpty()) {
      at.at("group").requireName(spec.group(), NameRule.DNS_SUBDOMAIN);
    } else if (!spec.version().equals("v1")) {
      at.at("group").required("only v1 may have an empty group and it better be legacy kube");
    }
    at.at("version").requireName(spec.version(), NameRule.DNS_1035_LABEL);
    priority(spec.groupPriorityMinimum(), 20_000, at.at("groupPriorityMinimum"));
    priority(spec.versionPriority(), 1000, at.at("versionPriority"));
    backend(spec, at);
  }

  private static void priority(int value, int most, FieldErrors errors) {
    errors.require(value > 0 && value <= most, value, "must be positive and less than " + most);
  }

  private static void backend(APIServiceSpec spec, FieldErrors errors) {
    int bundle = spec.caBundle().length;
    FieldErrors insecure = errors.at("insecureSkipTLSVerify");
    ServiceReference service = spec.service();
    if (service != null) {
      errors.at("service", "namespace").requireSet(service.namespace());
      errors.at("service", "name").requireSet(service.name());
      int port = service.portOr(HTTPS_PORT);
      errors
          .at("service", "port")
          .require(
              port > 0 && port <= 65_535,
              port,
              "port is not valid: must be between 1 and 65535, inclusive");
      insecure.require(
          !spec.insecureSkipTLSVerify() || bundle == 0,
          true,
          "may not be true if caBundle is present");
    } else {
      errors
          .at("caBundle")
          .require(bundle == 0, bundle + " bytes", "local APIs may not have a caBundle");
      insecure.require(
          !spec.insecureSkipTLSVerify(), true, "local APIs may not have insecureSkipTLSVerify");
    }
  }

  @Override
  public List<Subresource<APIService>> subresources() {
    return List.of(
        Subresource.status(
            (api, _, errors) ->
                errors
                    .at("status", "conditions")
                    .each(
                        api.status().conditions(),
                        (condition, at) ->
                            at.at("status")
                                .requireOneOf(condition.status(), "True", "False", "Unknown"))));
  }

  @Override
  public List<Column<APIService>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Service", ApiServiceRules::servedBy),
        Column.text(
            "Available",
            api -> Availability.conditionOf(api).map(ApiServiceRules::shown).orElse("Unknown")),
        Column.age());
  }

  private static String servedBy(APIService api) {
    ServiceReference service = api.spec().service();
    return service == null ? "Local" : service.namespace() + "/" + service.name();
  }

  private static String shown(APIServiceCondition condition) {
    return condition.status().equals("True") || condition.reason().isEmpty()
        ? condition.status()
        : condition.status() + " (" + condition.reason() + ")";
  }
}
