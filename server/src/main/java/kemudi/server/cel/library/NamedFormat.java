package kemudi.server.cel.library;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.value.NameRule;

/// The `format` library, which checks a text against one of Kubernetes' forms of names.
record NamedFormat(NameRule rule) {
  static void addTo(Functions functions) {
    Map<String, NamedFormat> formats = new TreeMap<>();
    Map.of(
            "dns1123Label",
            NameRule.DNS_LABEL,
            "dns1123Subdomain",
            NameRule.DNS_SUBDOMAIN,
            "dns1035Label",
            NameRule.DNS_1035_LABEL)
        .forEach(
            (name, rule) -> {
              formats.put(name, new NamedFormat(rule));
              formats.put(
                  name + "Prefix",
                  new NamedFormat(text -> rule.problems(text.replaceFirst("(?<=.)-$", "a"))));
            });
    formats.put("qualifiedName", new NamedFormat(NameRule.QUALIFIED_NAME));
    formats.put("labelValue", new NamedFormat(NameRule.LABEL_VALUE));
    for (String name : List.of("uri", "uuid", "byte", "date", "datetime")) {
      formats.put(
          name,
          new NamedFormat(
              text -> StringFormats.accepts(name, text) ? List.of() : List.of("invalid " + name)));
    }
    Type<NamedFormat> format = Type.opaque("kubernetes.NamedFormat", NamedFormat.class);
    formats.forEach(
        (name, each) -> functions.add("format." + name, false, List.of(), format, _ -> each));
    functions
        .global(
            "format.named",
            Type.STRING,
            format.optional(),
            name -> Optional.ofNullable(formats.get(name)))
        .member(
            "validate",
            format,
            Type.STRING,
            Type.STRING.list().optional(),
            (each, text) ->
                Optional.of(each.rule().problems(text)).filter(problems -> !problems.isEmpty()));
  }
}
