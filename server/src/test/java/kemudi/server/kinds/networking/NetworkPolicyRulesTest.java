package kemudi.server.kinds.networking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.api.networking.NetworkPolicySpec;
import kemudi.model.json.YamlReader;
import kemudi.server.validation.FieldErrors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkPolicyRulesTest {
  private final NetworkPolicyRules rules = new NetworkPolicyRules();

  private NetworkPolicy defaulted(String spec) {
    return rules.withDefaults(NetworkPolicy.TYPE.view(YamlReader.readObject("spec: " + spec)));
  }

  @Test
  void egressRulesImplyBothTypesAndPortsAreTcp() {
    assertThat(defaulted("{}").spec().policyTypes()).containsExactly("Ingress");
    NetworkPolicySpec spec = defaulted("{egress: [{ports: [{port: 53}]}]}").spec();
    assertThat(spec.policyTypes()).containsExactly("Ingress", "Egress");
    assertThat(spec.egress().getFirst().ports().getFirst().protocol()).isEqualTo("TCP");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {ingress: [{from: [{}]}]} | must specify a peer
      {ingress: [{from: [{podSelector: {}, ipBlock: {cidr: 10.0.0.0/8}}]}]} | both ipBlock
      {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/24]}}]}]} | strict subset
      {egress: [{ports: [{port: 80, endPort: 79}]}]} | greater than or equal
      {egress: [{ports: [{port: http, endPort: 90}]}]} | non-numeric
      {policyTypes: [Sideways]} | Unsupported value
      """)
  void refuses(String spec, String why) {
    FieldErrors errors = new FieldErrors();
    rules.validate(defaulted(spec), errors);
    assertThatThrownBy(() -> errors.throwIfAny(NetworkPolicy.TYPE, "p")).hasMessageContaining(why);
  }
}
