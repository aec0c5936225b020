package kemudi.model.value;

import java.util.List;

/// The forms that Kubernetes allows for names. Each says what is wrong with a text in upstream's
/// words, which people search for and scripts match.
@FunctionalInterface
public interface NameRule {
  NameRule DNS_LABEL =
      text ->
          text.contains(".") && NameForms.SUBDOMAIN.matches(text)
              ? NameForms.withLength(text, 63, List.of("must not contain dots"))
              : NameForms.withLength(text, 63, NameForms.LABEL.problems(text));

  NameRule DNS_SUBDOMAIN =
      text -> NameForms.withLength(text, 253, NameForms.SUBDOMAIN.problems(text));

  /// A DNS label that starts with a letter.
  NameRule DNS_1035_LABEL =
      text -> NameForms.withLength(text, 63, NameForms.LETTER_LABEL.problems(text));

  /// The key of a label or annotation: a name, perhaps after a DNS subdomain and a slash.
  NameRule QUALIFIED_NAME = NameForms::qualifiedName;

  NameRule LABEL_VALUE =
      text -> NameForms.withLength(text, 63, NameForms.LABEL_VALUE.problems(text));

  /// Anything that can stand as one segment of a URL's path.
  NameRule PATH_SEGMENT = NameForms::pathSegment;

  /// What is wrong with the text; nothing if it is a valid name.
  List<String> problems(String text);

  default boolean accepts(String text) {
    return problems(text).isEmpty();
  }
}
