package kemudi.app.doctor.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.json.YamlReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
  private static final Redaction REDACTION =
      Redaction.knowing(
          List.of(
              Secret.TYPE
                  .empty()
                  .withData(
                      Map.of(
                          "db",
                          "stored-PLANT\n".getBytes(UTF_8),
                          "namespace",
                          "kube-system".getBytes(UTF_8)))),
          List.of(
              Pod.TYPE.view(
                  YamlReader.readObject(
                      "spec: {containers: [{env: [{name: DB_PASS, value: inline-PLANT}, {name: MODE, value: production}]}]}"))));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cannot log in with stored-PLANT",
        "cannot log in with inline-PLANT",
        "join kemudi1_server_PLANT-x",
        "got eyJhbGci.PLANT.sig",
        "Authorization: Bearer abcdPLANT",
        "cloning https://ann:PLANT@example.com/a.git",
        "POST /buildconfigs/a/webhooks/PLANT/github",
        "GET /blob?X-Amz-Signature=PLANT&a=b",
        "DB_PASSWORD=PLANT",
        "msg=\"{\\\"password\\\":\\\"a PLANT\\\"}\"",
        "-----BEGIN EC PRIVATE KEY-----\nPLANT\n-----END EC PRIVATE KEY-----",
        "LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtFWS0tLS0tCk1PLANT=="
      })
  void aPlantedSecretGoes(String text) {
    assertThat(REDACTION.of(text + "\nnext line"))
        .doesNotContain("PLANT")
        .contains("[hidden]")
        .endsWith("\nnext line");
  }

  @Test
  void whatAReportNeedsStays() {
    String text =
        "pod kube-system/web in production needs Secret db, and image a@sha256:"
            + "0f".repeat(32)
            + " from https://10.0.0.1:5000";
    assertThat(REDACTION.of(text)).isEqualTo(text);
  }
}
