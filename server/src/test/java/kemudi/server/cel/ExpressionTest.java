package kemudi.server.cel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.function.Supplier;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.server.cel.ExpressionException.Reason;
import kemudi.server.cel.library.Functions;
import kemudi.server.cel.library.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
  private static final JsonObject SCHEMA =
      json(
          """
      {'type':'object','properties':{
        'name':{'type':'string','maxLength':10}, 'namespace':{'type':'string'}, 'x-y':{'type':'integer'},
        'ratio':{'type':'number'}, 'at':{'type':'string','format':'date-time'},
        'wait':{'type':'string','format':'duration'}, 'port':{'x-kubernetes-int-or-string':true},
        'tags':{'type':'array','x-kubernetes-list-type':'set','items':{'type':'string'}},
        'labels':{'type':'object','additionalProperties':{'type':'string'}},
        'missing':{'type':'string'},
        'parts':{'type':'array','maxItems':4,'items':{'type':'object','properties':{'id':{'type':'integer'}}}}}}""");
  private static final JsonObject VALUE =
      json(
          """
      {'name':'web','namespace':'a','x-y':3,'ratio':2,'at':'2024-01-02T03:04:05Z','wait':'90s','port':'http',
       'tags':['a','b'],'labels':{'k':'v'},'parts':[{'id':1},{'id':2}],'nothing':null}""");
  private static final Environment BOTH =
      Environment.standard()
          .with("self", Shape.ofSchema("Self", SCHEMA, false))
          .with("object", Shape.DYNAMIC);

  private static JsonObject json(String text) {
    return (JsonObject) JsonReader.read(text.replace('\'', '"'));
  }

  private static Object evaluate(String text) {
    return BOTH.compile(text)
        .evaluate(Map.of("self", VALUE, "object", VALUE), new Budget(Budget.PER_REQUEST));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "self.name == 'web' && self.__namespace__ == 'a' && self.x__dash__y == 3",
        "self.namespace == 'a'",
        "self.ratio / 4.0 == 0.5 && self.x__dash__y > 2.5",
        "self.at + self.wait == timestamp('2024-01-02T03:05:35Z')",
        "type(self.port) == string && self.port == 'http' && type(self.port) != int",
        "self.tags == ['b', 'a'] && object.tags != ['b', 'a']",
        "!has(self.missing) && self.?missing.orValue('x') == 'x' && has(self.labels.k)",
        "self.parts.all(p, self.parts.exists_one(q, q == p)) && self.parts[0] in self.parts",
        "self.parts.map(p, p.id).sum() == 3 && self.parts.filter(p, p.id > 1)[0].id == 2",
        "self.labels.all(k, v, k == 'k' && v == 'v') && 'k' in self.labels",
        "object.nothing == null && object != null && size(object.parts) == 2 && object['x-y'] == 3",
        "object.parts.all(p, p.id < 3.5) && object.?labels.?z.orValue(1) == 1 && object == object",
        "object.name.matches('^w') && matches(self.name, 'b$') && object.name.indexOf('e') == 1",
        "object.tags.indexOf('b') == 1 && [1, 2].isSorted() && [3, 1].min() == 1 && ['a', 'b'].max() == 'b'",
        "string(object['x-y']) == '3' && 'a,b'.split(',').join('-').upperAscii() == 'A-B'",
        "'%s is %d'.format(['a', 1]) == 'a is 1' && strings.quote('a') == '\"a\"'",
        "sets.contains(self.tags, ['a']) && [2, 1, 2].distinct().sort() == [1, 2]",
        "'a1b22'.find('[0-9]+') == '1' && 'a1b22'.findAll('[0-9]+') == ['1', '22']",
        "url('https://[::1]:80/a b?k=1&k=2').getHostname() == '::1' && !isURL('a/b')",
        "url('/a b?k=1&k=2').getEscapedPath() == '/a%20b' && url('/?k=1&k=2').getQuery() == {'k': ['1', '2']}",
        "cidr('10.0.0.1/8').containsIP('10.2.0.1') && string(cidr('10.0.0.1/8').masked()) == '10.0.0.0/8'",
        "ip('::1').family() == 6 && !isIP('::ffff:1.2.3.4') && !ip.isCanonical('2001:DB8::1')",
        "cidr('10.0.0.1/8').ip() == ip('10.0.0.1')",
        "quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('500m').add(1) == quantity('1.5')",
        "!format.dns1123Label().validate('a').hasValue() && format.named('uuid').value().validate('a').hasValue()",
        "semver('1.2.3-rc.2').isLessThan(semver('1.2.3-rc.10')) && semver('v1.02', true).minor() == 2"
      })
  void holds(String text) {
    assertThat(evaluate(text)).isEqualTo(true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "self.nope == 1; COMPILATION; undefined field 'nope'",
        "self.name == 1; COMPILATION; no matching overload",
        "self.name ==; COMPILATION; Syntax error",
        "self.name.matches('('); COMPILATION; missing closing )",
        "self.name.matches('((a{999}){999}){999}'); COMPILATION; invalid repeat count",
        "duration('soon') > self.wait; COMPILATION; invalid duration",
        "self.missing == 'a'; EVALUATION; no such key: missing",
        "object.nope == 'a'; EVALUATION; no such key: nope",
        "object.name > 1; EVALUATION; no such overload",
        "quantity('x').sign() == 1; EVALUATION; quantities must match",
        "lists.range(2000000000).size() > 0; CALL_LIMIT; 1000000",
        "lists.range(999).all(a, lists.range(999).all(b, lists.range(999).all(c, true))) || true; CALL_LIMIT; 1000000"
      })
  void fails(String text, Reason reason, String message) {
    assertThatThrownBy(() -> evaluate(text))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            ExpressionException.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }

  @Test
  void evaluationsShareABudget() {
    Expression costly = BOTH.compile("lists.range(60).size() > 0");
    Budget budget = new Budget(100);
    assertThat(costly.evaluate(Map.of(), budget)).isEqualTo(true);
    assertThatThrownBy(() -> costly.evaluate(Map.of(), budget))
        .hasMessageContaining("the budget is 100");
  }

  @Test
  void estimateFollowsTheLimitsOfTheSchema() {
    assertThat(BOTH.compile("self.parts.all(p, p.id > 0)").estimatedCost()).isEqualTo(27);
    assertThat(BOTH.compile("self.tags.all(t, t.contains('a'))").estimatedCost())
        .isGreaterThan(1_000_000_000);
  }

  @Test
  void callerSuppliesFunctionsAndLazyFields() {
    record Guard(String allowed) {}
    Type<Guard> guard = Type.opaque("Guard", Guard.class);
    Supplier<Object> unused = () -> org.assertj.core.api.Assertions.fail("was computed");
    Supplier<Object> name = () -> evaluate("self.name");
    Expression expression =
        Environment.standard()
            .with(
                new Functions()
                    .member(
                        "allows",
                        guard,
                        Type.STRING,
                        Type.BOOL,
                        (each, verb) -> each.allowed().equals(verb)))
            .with("guard", Shape.ofType(guard.declared()))
            .with(
                "variables",
                Shape.ofFields(
                    "Variables",
                    Map.of("name", BOTH.compile("self.name").result(), "unused", Shape.DYNAMIC)))
            .compile("guard.allows(variables.name)");
    assertThat(
            expression.evaluate(
                Map.of(
                    "guard", new Guard("web"), "variables", Map.of("name", name, "unused", unused)),
                new Budget(100)))
        .isEqualTo(true);
  }
}
