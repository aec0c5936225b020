package kemudi.server.kinds.templates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import kemudi.model.api.openshift.template.Template;
import kemudi.model.client.ApiException;
import kemudi.model.json.YamlReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessingTest {
  private static Template process(String yaml) {
    return ProcessingRules.process(new Template(YamlReader.readObject(yaml)), new Random(1));
  }

  @Test
  void fillsInKeysTextsValuesAndLabels() {
    Template done =
        process(
            """
        message: Made ${NAME}
        labels: {app: '${NAME}'}
        parameters: [{name: NAME, value: web}, {name: COUNT, value: '2'}, {name: ODD, value: '${NAME} "$1" \\'}]
        objects:
        - {apiVersion: v1, kind: Route, metadata: {name: '${NAME}', namespace: fixed}, '${NAME}-key': '${{COUNT}}', a: '${COUNT}'}
        - {apiVersion: v1, kind: Secret, metadata: {namespace: '${NAME}'}, a: ['${ODD}', '${{NAME}}', '${UNKNOWN}']}""");
    assertThat(done.message()).isEqualTo("Made web");
    assertThat(done.objects())
        .containsExactly(
            YamlReader.readObject(
                "{apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web, labels: {app: web}}, web-key: 2, a: '2'}"),
            YamlReader.readObject(
                "{apiVersion: v1, kind: Secret, metadata: {namespace: web, labels: {app: web}}, a: ['${NAME} \"$1\" \\', web, '${UNKNOWN}']}"));
  }

  @ParameterizedTest
  @CsvSource({
    "user[A-Z0-9]{3}, user[A-Z0-9]{3}",
    "[\\w]{50}, \\w{50}",
    "[\\d]{4}-[\\a]{9}, \\d{4}-\\p{Alnum}{9}",
    "[\\A]{200}, \\p{Punct}{200}",
    "plain, plain"
  })
  void generates(String expression, String form) {
    assertThat(Expressions.generate(expression, new Random(1))).matches(form);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "required: true | parameter P is required and must be specified",
        "generate: dice | Unsupported value",
        "generate: expression, from: \"[a-z]{999}\" | must be from 1 to 255",
        "generate: expression, from: \"[z-a]{9}\" | runs backwards"
      })
  void refuses(String parameter, String message) {
    assertThatThrownBy(() -> process("parameters: [{name: P, " + parameter + "}]"))
        .isInstanceOf(ApiException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesToGrowWithoutBound() {
    assertThatThrownBy(
            () ->
                process(
                    "{parameters: [{name: P, value: "
                        + "x".repeat(10_000)
                        + "}], objects: [{a: '"
                        + "${P}".repeat(10_000)
                        + "'}]}"))
        .hasMessageContaining("too large");
  }
}
