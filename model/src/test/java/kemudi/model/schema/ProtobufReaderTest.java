package kemudi.model.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.Service;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.object.ResourceType;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProtobufReaderTest {
  /// A body that `kubectl create` 1.34 sent, and what it prints for the same command as JSON.
  record Sent(ResourceType<?> type, String base64, String json) {
    byte[] bytes() {
      return Base64.getMimeDecoder().decode(base64);
    }

    Schema.Struct schema() {
      return BuiltInSchemas.named(type.definition());
    }
  }

  static List<Sent> bodies() {
    return List.of(
        new Sent(
            Deployment.TYPE,
"""
azhzAAoVCgdhcHBzL3YxEgpEZXBsb3ltZW50ErgBCh8KA3dlYhIAGgAiACoAMgA4AEIAWgoKA2FwcBID
d2ViEoYBCAASDAoKCgNhcHASA3dlYhpsChwKABIAGgAiACoAMgA4AEIAWgoKA2FwcBIDd2ViEkwSLgoF
bmdpbngSBW5naW54KgAyCgoAEAAYUCIAKgBCAGoAcgCAAQCIAQCQAQCiAQAaADIAQgBKAFIAWABgAGgA
ggEAigEAmgEAwgEAIgIKACgAOAAaDAgAEAAYACAAKAA4ABoAIgA=
""",
"""
{"kind": "Deployment", "apiVersion": "apps/v1", "metadata": {"name": "web",
"labels": {"app": "web"}}, "spec": {"replicas": 0, "selector": {"matchLabels":
{"app": "web"}}, "template": {"metadata": {"labels": {"app": "web"}}, "spec":
{"containers": [{"name": "nginx", "image": "nginx", "ports": [{"containerPort":
80}], "resources": {}}]}}, "strategy": {}}, "status": {}}
"""),
        new Sent(
            Service.TYPE,
"""
azhzAAoNCgJ2MRIHU2VydmljZRJrCh8KA3dlYhIAGgAiACoAMgA4AEIAWgoKA2FwcBIDd2ViEkQKHgoH
ODAtaHR0cBIDVENQGFAiCggBEAAaBGh0dHAoABIKCgNhcHASA3dlYhoAIghOb2RlUG9ydDoAQgBSAFoA
YABoABoCCgAaACIA
""",
"""
{"kind": "Service", "apiVersion": "v1", "metadata": {"name": "web", "labels":
{"app": "web"}}, "spec": {"ports": [{"name": "80-http", "protocol": "TCP",
"port": 80, "targetPort": "http"}], "selector": {"app": "web"}, "type":
"NodePort"}, "status": {"loadBalancer": {}}}
"""),
        new Sent(
            Secret.TYPE,
"""
azhzAAoMCgJ2MRIGU2VjcmV0Eh0KEQoBcxIAGgAiACoAMgA4AEIAEgYKAWESAWIaABoAIgA=
""",
"""
{"kind": "Secret", "apiVersion": "v1", "metadata": {"name": "s"}, "data": {"a":
"Yg=="}}
"""),
        new Sent(
            ResourceQuota.TYPE,
"""
azhzAAoTCgJ2MRINUmVzb3VyY2VRdW90YRInChEKAXESABoAIgAqADIAOABCABIQCg4KA2NwdRIHCgUx
NTAwbRoAGgAiAA==
""",
"""
{"kind": "ResourceQuota", "apiVersion": "v1", "metadata": {"name": "q"}, "spec":
{"hard": {"cpu": "1500m"}}, "status": {}}
"""),
        new Sent(
            CronJob.TYPE,
"""
azhzAAoTCghiYXRjaC92MRIHQ3JvbkpvYhKPAQoRCgFjEgAaACIAKgAyADgAQgASeAoGQGRhaWx5GgAq
bAoRCgFjEgAaACIAKgAyADgAQgASVzJVChAKABIAGgAiACoAMgA4AEIAEkESGgoBYxIBaSoAQgBqAHIA
gAEAiAEAkAEAogEAGglPbkZhaWx1cmUyAEIASgBSAFgAYABoAIIBAIoBAJoBAMIBABoAGgAiAA==
""",
"""
{"kind": "CronJob", "apiVersion": "batch/v1", "metadata": {"name": "c"}, "spec":
{"schedule": "@daily", "jobTemplate": {"metadata": {"name": "c"}, "spec":
{"template": {"metadata": {}, "spec": {"containers": [{"name": "c", "image":
"i", "resources": {}}], "restartPolicy": "OnFailure"}}}}}, "status": {}}
"""));
  }

  @ParameterizedTest
  @MethodSource("bodies")
  void readsAsTheSameObjectInJsonDoes(Sent sent) {
    assertThat(
            Normalizer.normalize(ProtobufReader.read(sent.bytes(), sent.schema()), sent.schema()))
        .isEqualTo(Normalizer.normalize(JsonReader.readObject(sent.json()), sent.schema()));
  }

  @Test
  void anotherKindYieldsOnlyItsType() {
    assertThat(ProtobufReader.read(bodies().getFirst().bytes(), bodies().getLast().schema()))
        .isEqualTo(Deployment.TYPE.empty().json());
  }

  @Test
  void refusesABodyThatIsCutShortOrIsNotProtobuf() {
    Sent sent = bodies().getFirst();
    byte[] groups = ("k8s\0" + "\013".repeat(100_000)).getBytes(UTF_8);
    for (byte[] body :
        List.of(new byte[0], "{}".getBytes(UTF_8), Arrays.copyOf(sent.bytes(), 60), groups)) {
      assertThatThrownBy(() -> ProtobufReader.read(body, sent.schema()))
          .isInstanceOf(MalformedException.class);
    }
  }

  @Provide
  Arbitrary<Sent> sent() {
    return Arbitraries.of(bodies());
  }

  @Property(tries = 3000)
  void aDamagedBodyIsReadOrRefused(
      @ForAll("sent") Sent sent, @ForAll int place, @ForAll byte damage) {
    byte[] bytes = sent.bytes();
    bytes[Math.floorMod(place, bytes.length)] = damage;
    try {
      assertThat(ProtobufReader.read(bytes, sent.schema()).keys()).contains("kind");
    } catch (MalformedException e) {
      assertThat(e).hasMessageStartingWith("invalid protobuf");
    }
  }
}
