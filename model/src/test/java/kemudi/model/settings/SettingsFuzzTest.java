package kemudi.model.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.Fuzz;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SettingsFuzzTest {
  /// For the settings whose default shows little of their syntax.
  private static final Map<Setting<?>, String> SAMPLES =
      Map.of(
          Setting.PUBLIC_ADDRESS, "k8s.example.com",
          Setting.API_SOURCES, "203.0.113.7, 10.0.0.0/8,2001:db8::/32",
          Setting.DNS_STUB_DOMAINS, "corp.example=10.0.0.53,lab=10.0.0.54:5353",
          Setting.DNS_HOSTS, "nas.home=192.168.1.9,db=10.0.0.5",
          Setting.REGISTRY_SIZE_LIMIT, "20Gi",
          Setting.REGISTRY_CERTIFICATE, "/path/fullchain.pem,/path/key.pem",
          Setting.PULL_MIRRORS, "docker.io=https://mirror.example:8443/path",
          Setting.PULL_PLAIN_HTTP, "10.0.0.5:5001,old.example",
          Setting.PULL_PROXY, "http://proxy.example:3128",
          Setting.PULL_NO_PROXY, ".corp.example,10.0.0.0/8");

  static Stream<String> names() {
    return Setting.ALL.stream().map(Setting::name);
  }

  @ParameterizedTest
  @MethodSource("names")
  void aValueIsReadOrRefused(String name) {
    Setting<?> setting = Setting.named(name).orElseThrow();
    Fuzz.refusedBy(IllegalArgumentException.class)
        .tries(600)
        .texts(
            text -> assertThat(setting.parser().apply(text)).isNotNull(),
            SAMPLES.getOrDefault(setting, setting.fallback()));
  }
}
