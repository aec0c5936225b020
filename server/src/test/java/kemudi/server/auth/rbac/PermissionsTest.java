package kemudi.server.auth.rbac;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import kemudi.model.api.rbac.PolicyRule;
import kemudi.server.auth.Access;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermissionsTest {
  /// The promise of the escalation check: what passes it allows nothing that its writer could not
  /// do.
  @Property(seed = "1", tries = 1000)
  void aCoveredRuleAllowsNothingNew(
      @ForAll("rules") PolicyRule one,
      @ForAll("rules") PolicyRule two,
      @ForAll("rules") PolicyRule wanted) {
    assertThat(Permissions.missing(List.of(wanted), List.of(wanted))).isEmpty();
    List<PolicyRule> held =
        Stream.concat(
                Stream.of(one, two),
                Permissions.missing(List.of(one, two), List.of(wanted)).stream())
            .toList();
    for (String verb : List.of("get", "delete")) {
      for (String resource : List.of("pods", "nodes")) {
        for (String subresource : List.of("", "status")) {
          for (String name : List.of("", "a", "b")) {
            Access access =
                new Access.ToResource(verb, "", "v1", resource, subresource, "default", name);
            assertThat(
                    !Permissions.allows(wanted, access)
                        || held.stream().anyMatch(rule -> Permissions.allows(rule, access)))
                .as(access.toString())
                .isTrue();
          }
        }
      }
    }
  }

  @Provide
  Arbitrary<PolicyRule> rules() {
    return Combinators.combine(
            some(1, "get", "delete", "*"),
            some(1, "", "apps", "*"),
            some(1, "pods", "pods/status", "*/status", "*"),
            some(0, "a", "b"))
        .as(
            (verbs, groups, resources, names) ->
                PolicyRule.EMPTY
                    .withVerbs(verbs)
                    .withApiGroups(groups)
                    .withResources(resources)
                    .withResourceNames(names));
  }

  @ParameterizedTest
  @CsvSource({
    "/a, /a, true",
    "/a, /a/b, false",
    "/a/*, /a/b/c, true",
    "/a/*, /a, false",
    "*, /a, true"
  })
  void aPathMatchesWholeOrByAFinalStar(String pattern, String path, boolean allowed) {
    PolicyRule rule = PolicyRule.EMPTY.addToVerbs("get").addToNonResourceURLs(pattern);
    assertThat(Permissions.allows(rule, new Access.ToPath("get", path))).isEqualTo(allowed);
  }

  private static Arbitrary<List<String>> some(int least, String... words) {
    return Arbitraries.of(words).list().ofMinSize(least).ofMaxSize(2);
  }
}
