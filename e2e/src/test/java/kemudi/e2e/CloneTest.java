package kemudi.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// What git delivers is all that `./kemudi` needs.
@ExtendWith(Clusters.class)
class CloneTest {
  /// A host cannot fetch libraries, so the clone is lent the checkout's build. Its launcher takes
  /// that only if git has delivered, byte for byte, every file that the build was made from.
  @Test
  void aCloneRunsTheDemo(@Testnet.Size(1) Testnet net) {
    Host host = net.host(1);
    host.sh(
            """
            git config --global safe.directory '*'
            git init -q --bare /var/lib/origin.git
            cd "$1"
            origin() { git --git-dir=/var/lib/origin.git --work-tree=. "$@"; }
            { git ls-files -zco --exclude-standard || origin ls-files -zo --exclude-standard; } |
              origin update-index --add --remove -z --stdin
            origin -c user.name=test -c user.email=test@example.com commit -qm 'The working tree'
            git clone -q file:///var/lib/origin.git /var/lib/clone
            mkdir /var/lib/clone/.build
            cp -a .build/current ".build/$(cat .build/current)" /var/lib/clone/.build
            mount -t tmpfs none .build
            """,
            Checkout.ROOT.toString())
        .output();
    Run up = host.sh("cd /; /var/lib/clone/kemudi up --demo");
    assertThat(net.outside().fetch(up.output().lines().toList().getLast()))
        .startsWith("Hello from kemudi");
    assertThat(up.err()).doesNotContain("Building");
  }
}
