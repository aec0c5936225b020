package kemudi.server.api;

import java.util.List;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.PatchType;
import kemudi.model.client.Verb;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Normalizer;
import kemudi.model.view.Codec;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.validation.FieldErrors;

/// The options of a write, checked as upstream checks them.
///
/// @param fieldValidation `Ignore`, `Warn` or `Strict`
/// @param json the options as the client gave them, for admission to see
record WriteOptions(
    boolean dryRun, String manager, boolean force, String fieldValidation, JsonObject json) {
  private static final int LONGEST_MANAGER = 128;

  static WriteOptions of(Request request) {
    Verb verb = request.call().verb();
    return verb == Verb.DELETE || verb == Verb.DELETECOLLECTION
        ? ofDelete(request)
        : ofChange(request);
  }

  DeleteOptions deletion() {
    return new DeleteOptions(json);
  }

  JsonObject forAdmission(AdmissionRequest.Operation operation) {
    String kind =
        switch (operation) {
          case CREATE, CONNECT -> "CreateOptions";
          case UPDATE -> "UpdateOptions";
          case DELETE -> "DeleteOptions";
        };
    return json.with("apiVersion", "meta.k8s.io/v1").with("kind", kind);
  }

  private static WriteOptions ofChange(Request request) {
    FieldErrors errors = new FieldErrors();
    String manager = request.parameter("fieldManager");
    String validation = request.parameter("fieldValidation");
    if (request.call().patchType() == PatchType.APPLY) {
      if (manager.isEmpty()) {
        errors.at("fieldManager").required("is required for apply patch");
      }
    } else if (request.call().verb() == Verb.PATCH
        && request.call().parameters().containsKey("force")) {
      errors.at("force").forbidden("may not be specified for non-apply patch");
    }
    if (manager.length() > LONGEST_MANAGER) {
      errors.at("fieldManager").tooLong(LONGEST_MANAGER);
    }
    errors
        .at("fieldManager")
        .require(
            manager.chars().noneMatch(Character::isISOControl),
            manager,
            "may only contain printable characters");
    List<String> dryRun = dryRun(request);
    checkDryRun(dryRun, errors);
    errors.at("fieldValidation").requireOneOf(validation, "", "Ignore", "Strict", "Warn");
    Verb verb = request.call().verb();
    errors.throwIfAny(
        "meta.k8s.io",
        verb == Verb.CREATE
            ? "CreateOptions"
            : verb == Verb.UPDATE ? "UpdateOptions" : "PatchOptions",
        "");

    JsonObject json = Codec.STRING.list().putUnlessEmpty(JsonObject.EMPTY, "dryRun", dryRun);
    json = Codec.STRING.putUnlessEmpty(json, "fieldManager", manager);
    json = Codec.STRING.putUnlessEmpty(json, "fieldValidation", validation);
    return new WriteOptions(
        !dryRun.isEmpty(),
        manager.isEmpty() ? managerOf(request.agent()) : manager,
        request.flag("force"),
        validation.isEmpty() ? "Warn" : validation,
        json);
  }

  private static WriteOptions ofDelete(Request request) {
    Json body = request.call().body();
    DeleteOptions options =
        body == null
            ? fromParameters(request)
            : new DeleteOptions(
                Normalizer.normalize(
                    JsonReader.expectObject(body),
                    BuiltInSchemas.named(BuiltInSchemas.DELETE_OPTIONS)));
    if (options.dryRun().isEmpty()) { // wherever a dry run was asked for, nothing may be deleted
      options = options.withDryRun(dryRun(request));
    }
    FieldErrors errors = new FieldErrors();
    String policy = options.propagationPolicy();
    if (policy != null) {
      errors
          .at("propagationPolicy")
          .require(
              options.orphanDependents() == null,
              policy,
              "orphanDependents and deletionPropagation cannot be both set");
      if (!Set.of("Foreground", "Background", "Orphan").contains(policy)) {
        errors
            .at("propagationPolicy")
            .notSupported(policy, List.of("Foreground", "Background", "Orphan", "nil"));
      }
    }
    checkDryRun(options.dryRun(), errors);
    errors.throwIfAny("meta.k8s.io", "DeleteOptions", "");
    return new WriteOptions(!options.dryRun().isEmpty(), "", false, "Ignore", options.json());
  }

  private static DeleteOptions fromParameters(Request request) {
    Map<String, String> given = request.call().parameters();
    return DeleteOptions.EMPTY
        .withPropagationPolicy(given.get("propagationPolicy"))
        .withGracePeriodSeconds(
            given.containsKey("gracePeriodSeconds") ? request.number("gracePeriodSeconds") : null)
        .withOrphanDependents(
            given.containsKey("orphanDependents") ? request.flag("orphanDependents") : null);
  }

  private static List<String> dryRun(Request request) {
    String value = request.call().parameters().get("dryRun");
    return value == null ? List.of() : List.of(value);
  }

  private static void checkDryRun(List<String> values, FieldErrors errors) {
    if (!values.stream().allMatch("All"::equals)) {
      errors.at("dryRun").notSupported(values, List.of("All"));
    }
  }

  private static String managerOf(String agent) {
    int slash = agent.indexOf('/');
    String name = slash < 0 ? agent : agent.substring(0, slash);
    return name.isEmpty() ? "unknown" : name.substring(0, Math.min(name.length(), LONGEST_MANAGER));
  }
}
