package kemudi.server.kinds.templates;

import java.util.List;
import kemudi.model.api.openshift.template.Template;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

public final class TemplateRules implements KindRules<Template> {
  private static final int LONGEST_DESCRIPTION = 80;

  @Override
  public ResourceType<Template> type() {
    return Template.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.HIDDEN);
  }

  @Override
  public void validate(Template template, FieldErrors errors) {
    errors
        .at("parameters")
        .each(
            template.parameters(),
            (parameter, at) ->
                at.at("name")
                    .require(
                        parameter.name().matches("\\w+"),
                        parameter.name(),
                        "must consist of letters, digits and '_'"));
    errors
        .at("objects")
        .each(
            template.objects(),
            (object, at) -> at.require(object instanceof JsonObject, object, "must be an object"));
  }

  @Override
  public List<Column<Template>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Description", TemplateRules::description),
        Column.text("Parameters", TemplateRules::parameters),
        Column.number("Objects", template -> template.objects().size()));
  }

  private static String description(Template template) {
    String line =
        template.annotations().getOrDefault("description", "").lines().findFirst().orElse("");
    return line.length() <= LONGEST_DESCRIPTION
        ? line
        : line.substring(0, LONGEST_DESCRIPTION - 3) + "...";
  }

  private static String parameters(Template template) {
    long blank =
        template.parameters().stream()
            .filter(each -> each.value().isEmpty() && each.generate().isEmpty())
            .count();
    return template.parameters().size() + (blank == 0 ? " (all set)" : " (" + blank + " blank)");
  }
}
