package kemudi.model.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistryValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      registry-size-limit  | 1.5Gi                               | 1610612736
      registry-keep-last   | 3                                   | 3
      pull-plain-http      | Old.Example:5001, 10.0.0.5          | [old.example:5001, 10.0.0.5]
      pull-mirrors         | index.docker.io=https://m.example/  | [RegistryMirror[host=docker.io, url=https://m.example]]
      pull-proxy           | http://u:p@proxy:3128               | Optional[http://u:p@proxy:3128]
      registry-certificate | /a.pem, /b.pem                      | Optional[CertificateFiles[certificate=/a.pem, key=/b.pem]]
      """)
  void reads(String name, String text, String expected) {
    assertThat(Setting.named(name).orElseThrow().parser().apply(text).toString())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      registry-size-limit  | 20m                       | such as 20Gi
      registry-keep-last   | -1                        | not a number
      pull-plain-http      | http://old.example        | such as docker.io
      pull-mirrors         | https://m.example         | of the form
      pull-mirrors         | a=https://m/"x            | not a URL
      pull-mirrors         | a=https://u:p@m           | pull secret
      pull-proxy           | proxy:3128                | not a URL
      pull-no-proxy        | a=b                       | not a host
      pull-authorities     | /etc/ca.pem               | PEM text
      registry-certificate | cert.pem,key.pem          | of the form
      """)
  void refuses(String name, String text, String advice) {
    assertThatThrownBy(() -> Setting.named(name).orElseThrow().parser().apply(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(advice);
  }
}
