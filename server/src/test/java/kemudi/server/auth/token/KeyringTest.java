package kemudi.server.auth.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.authentication.TokenRequest;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.client.Client;
import kemudi.server.TestServer;
import kemudi.server.auth.Callers;
import kemudi.server.auth.ledger.Records;
import kemudi.server.keys.RotatingKey;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class KeyringTest {
  @AutoClose private final TestServer server = TestServer.whole();
  private final Client admin = server.client();
  private final RotatingKey key =
      server.plane().keys().stream()
          .filter(each -> each.name().equals("tokens"))
          .findFirst()
          .orElseThrow();
  private final ServiceAccount account =
      server.create(ServiceAccount.TYPE, "metadata: {name: app, namespace: kube-system}");

  @Test
  void oldTokensOutliveARotationAndEndWithTheirKey() {
    String old = issue();
    String stored = AdminToken.lastingTokenOf(admin, account.key());
    key.rotate();
    String fresh = issue();
    assertThat(List.of(old, stored, fresh)).allMatch(this::isGood);
    assertThat(key.versions())
        .extracting(RotatingKey.Version::current)
        .containsExactly(true, false);
    assertThat(published())
        .isEqualTo(key.versions().stream().map(RotatingKey.Version::id).toList());

    assertThatThrownBy(() -> key.retire(false))
        .hasMessageContaining("Pods may hold tokens from the old key until");
    assertThat(isGood(old)).isTrue();
    server.timers().advance(Duration.ofDays(1));
    key.retire(false);
    assertThat(isGood(old)).isFalse();
    assertThat(List.of(stored, fresh)).allMatch(this::isGood);
    assertThat(published()).containsExactly(key.versions().getFirst().id());
  }

  @Test
  void theRecordShowsNoPrivateKeyAndCannotBeChanged() {
    key.rotate();
    key.retire(true);
    ConfigMap record = admin.get(ConfigMap.TYPE, Records.key(Keyring.SORT, "tokens"));
    assertThat(record.json().toString()).doesNotContain("PRIVATE");
    assertThat(Callers.refusal(() -> admin.delete(record))).startsWith("403");
    assertThat(Callers.refusal(() -> admin.update(record.putInData("ring", "{}"))))
        .startsWith("403");
    server.call("DELETE", "/api/v1/namespaces/kube-system/configmaps", null);
    assertThat(admin.find(ConfigMap.TYPE, record.key())).contains(record);
  }

  private List<String> published() {
    return server.call("GET", "/openid/v1/jwks", null).json().array("keys").objects().stream()
        .map(each -> each.string("kid"))
        .toList();
  }

  private String issue() {
    TokenRequest request =
        TokenRequest.EMPTY.editSpec(spec -> spec.withExpirationSeconds(7 * 86_400L));
    return new TokenRequest(admin.create(ServiceAccount.TYPE, account.key(), "token", request))
        .status()
        .token();
  }

  private boolean isGood(String token) {
    return Callers.call(server, "GET", "/api", null, "Authorization", "Bearer " + token).code()
        == 200;
  }
}
