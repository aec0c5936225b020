package kemudi.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// When the launcher builds, in a small checkout whose Maven only hands over the real jar.
@ExtendWith(Clusters.class)
class LauncherTest {
  private static final String CHECKOUT = "/var/lib/my checkout";

  private static Host withCheckout(Testnet net) {
    Host host = net.host(1);
    host.write(
        "/var/lib/bin/mvn",
        """
        #!/bin/sh
        echo built >>/run/builds
        if grep -rq broken "$CHECKOUT/app/src"; then echo '[ERROR] A.java:[1,1] broken'; exit 1; fi
        mkdir -p "$CHECKOUT/app/target" && cp /var/lib/real.jar "$CHECKOUT/app/target/kemudi.jar"
        """);
    host.sh(
            """
        chmod +x /var/lib/bin/mvn
        cp "$1/.build/$(cat "$1/.build/current")/kemudi.jar" /var/lib/real.jar
        mkdir -p "$2"/{codegen,model,server,node,app}/src/main
        touch "$2"/{.,codegen,model,server,node,app}/pom.xml
        cp -r "$1/kemudi" "$1/scripts" "$2"
        chown -R 4321 "$2"
        """,
            Checkout.ROOT.toString(),
            CHECKOUT)
        .output();
    return host;
  }

  private static Run run(Host host, String script) {
    return host.sh(
        "export CHECKOUT=$1 PATH=/var/lib/bin:$PATH KEMUDI_AOT=off; cd \"$1\"; " + script,
        CHECKOUT);
  }

  @Test
  void buildsOnceForEachChangeAndLeavesTheOwnerNothingOfRoots(Testnet net) {
    Host host = withCheckout(net);
    assertThat(run(host, "./kemudi version & ./kemudi version; wait $!").output().lines())
        .hasSize(2)
        .allMatch(line -> line.startsWith("kemudi "));
    assertThat(run(host, "touch pom.xml; ./kemudi version").err()).isEmpty();
    assertThat(host.read("/run/builds")).hasLineCount(1);

    run(host, "echo class >app/src/main/A.java; ./kemudi version").output();
    assertThat(host.read("/run/builds")).hasLineCount(2);
    assertThat(run(host, "ls -d .build/build-*").output()).hasLineCount(1);
    assertThat(run(host, "find .build app/target -user root").output()).isEmpty();
  }

  @Test
  void aFailedBuildShowsItsErrorAndRunsNoOlderOne(Testnet net) {
    Host host = withCheckout(net);
    run(host, "./kemudi version").output();
    Run broken = run(host, "echo broken >app/src/main/A.java; ./kemudi version");
    assertThat(broken.error()).contains("A.java:[1,1] broken", "The build failed", "build.log");
    assertThat(broken.out()).isEmpty();
  }
}
