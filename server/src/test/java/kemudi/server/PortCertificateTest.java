package kemudi.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.server.context.ServerContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PortCertificateTest {
  private static final List<String> NAMES = List.of("host1", "192.0.2.7");

  @AutoClose final TestServer server = TestServer.api();
  private final ServerContext context = server.context();
  private final Path file = context.config().layout().data().resolve(PortCertificate.FILE);
  private final PortCertificate first = PortCertificate.issue(context, NAMES);

  @Test
  void theNextStartShowsItAgainThoughItKnowsFewerNamesAsYet() throws IOException {
    PortCertificate kept = PortCertificate.keptOrNew(context, List.of("host1"));

    assertThat(kept).isEqualTo(first);
    assertThat(kept.suits(NAMES.reversed(), context.authority())).isTrue();
    assertThat(kept.suits(List.of("host1"), context.authority())).isFalse();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void aNewNameTakesANewOneWhichIsKeptInTurn() {
    PortCertificate second = PortCertificate.keptOrNew(context, List.of("host1", "192.0.2.8"));

    assertThat(second.identity()).isNotEqualTo(first.identity());
    assertThat(PortCertificate.keptOrNew(context, List.of("192.0.2.8"))).isEqualTo(second);
  }

  @Test
  void oneThatIsDueIsReplaced() {
    context.authority().certifyFor(Duration.ofSeconds(3));
    assertThat(first.suits(NAMES, context.authority())).isFalse();
    PortCertificate brief = PortCertificate.issue(context, NAMES);
    server.timers().advance(Duration.ofSeconds(3));

    assertThat(PortCertificate.keptOrNew(context, NAMES)).isNotEqualTo(brief);
  }

  @Test
  void aFileThatIsDamagedOrAnotherClustersIsReplaced() throws IOException {
    Identity foreign =
        CertificateAuthority.create("other", server.timers()).server(Subject.of("other"), NAMES);
    String names = String.join(" ", NAMES) + "\n";
    for (String text :
        List.of(
            "",
            Files.readString(file).substring(0, 300),
            names + first.identity().certificate() + foreign.key(),
            names + foreign.certificate() + foreign.key())) {
      Files.writeString(file, text);

      String shown = PortCertificate.keptOrNew(context, NAMES).identity().certificate();

      assertThat(text).doesNotContain(shown);
      assertThat(file).content().contains(shown);
    }
  }
}
