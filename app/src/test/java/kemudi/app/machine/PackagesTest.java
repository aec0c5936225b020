package kemudi.app.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.node.context.Needs;
import org.junit.jupiter.api.Test;

class PackagesTest {
  private static final List<Needs.Tool> TOOLS =
      List.of(
          Needs.Tool.of("iproute2", "/no/ip"),
          Needs.Tool.of("dash", "sh"),
          Needs.Tool.of("conntrack", "/no/conntrack"),
          Needs.Tool.of("runc", "/no/runc"));

  @Test
  void aptGetsDebiansNames() {
    assertThat(Packages.notInstalled(TOOLS, true).nextStep())
        .contains("`apt-get install iproute2 conntrack runc`")
        .doesNotContain("SELinux");
  }

  @Test
  void withoutAptItNamesDnfsPackagesAndWhatElseIsInTheWay() {
    assertThat(Packages.notInstalled(TOOLS, false).nextStep())
        .contains("`dnf install iproute conntrack-tools runc`", "SELinux", "firewalld");
  }
}
