package kemudi.server.kinds.templates;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import kemudi.model.api.openshift.template.Parameter;
import kemudi.model.api.openshift.template.Template;
import kemudi.model.client.Verb;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// `processedtemplates`: answers a Template with its parameters filled in. It creates nothing.
public final class ProcessingRules implements KindRules.Answered<Template> {
  static final ResourceType<Template> TYPE =
      ResourceType.builtIn(
          Template.TYPE.group(),
          "v1",
          "Template",
          "processedtemplates",
          true,
          Template.TYPE.definition(),
          Template::new);

  /// Templates from before API groups give these kinds as `v1`.
  private static final Map<String, String> GROUPS =
      Map.of(
          "BuildConfig",
          "build.openshift.io",
          "Build",
          "build.openshift.io",
          "DeploymentConfig",
          "apps.openshift.io",
          "ImageStream",
          "image.openshift.io",
          "ImageStreamTag",
          "image.openshift.io",
          "Route",
          "route.openshift.io",
          "Template",
          "template.openshift.io");

  @Override
  public ResourceType<Template> type() {
    return TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.CREATE).called("processedtemplate", "").with(Trait.HIDDEN);
  }

  @Override
  public void validate(Template template, FieldErrors errors) {
    new TemplateRules().validate(template, errors);
  }

  /// What is generated is mostly passwords.
  @Override
  public JsonObject answer(Template template, WriteContext context) {
    return process(template, new SecureRandom()).json();
  }

  static Template process(Template template, RandomGenerator random) {
    List<Parameter> parameters = new ArrayList<>();
    FieldErrors errors = new FieldErrors();
    errors
        .at("template", "parameters")
        .each(
            template.parameters(),
            (parameter, at) -> parameters.add(filled(parameter, random, at)));
    errors.throwIfAny(Template.TYPE, template.name());
    Substitution values =
        new Substitution(
            parameters.stream()
                .collect(Collectors.toMap(Parameter::name, Parameter::value, (_, later) -> later)));
    Map<String, String> labels = new HashMap<>();
    template.labels().forEach((key, value) -> labels.put(values.in(key), values.in(value)));
    return template
        .withParameters(parameters)
        .withLabels(labels)
        .withMessage(values.in(template.message()))
        .withObjects(
            template.objects().stream()
                .<Json>map(object -> processed(JsonReader.expectObject(object), values, labels))
                .toList());
  }

  private static Parameter filled(Parameter parameter, RandomGenerator random, FieldErrors errors) {
    if (!parameter.value().isEmpty()) {
      return parameter;
    }
    String value = "";
    try {
      if (!parameter.generate().isEmpty()
          && errors.at("generate").requireOneOf(parameter.generate(), "expression")) {
        value = Expressions.generate(parameter.from(), random);
      }
      if (value.isEmpty() && parameter.required()) {
        errors.required(
            errors.path()
                + ": parameter "
                + parameter.name()
                + " is required and must be specified");
      }
    } catch (IllegalArgumentException e) {
      errors.at("from").invalid(parameter.from(), String.valueOf(e.getMessage()));
    }
    return parameter.withValue(value);
  }

  /// An object keeps its namespace only if a parameter gives it.
  private static JsonObject processed(
      JsonObject given, Substitution values, Map<String, String> labels) {
    JsonObject placed =
        Substitution.hasReference(given.object("metadata").string("namespace"))
            ? given
            : given.edit("metadata", metadata -> metadata.without("namespace"));
    JsonObject object = JsonReader.expectObject(values.in(placed));
    for (Map.Entry<String, String> label : labels.entrySet()) {
      object =
          object.edit(
              "metadata",
              metadata ->
                  metadata.edit("labels", own -> own.with(label.getKey(), label.getValue())));
    }
    String group = GROUPS.get(object.string("kind"));
    return group != null && object.string("apiVersion").equals("v1")
        ? object.with("apiVersion", group + "/v1")
        : object;
  }
}
