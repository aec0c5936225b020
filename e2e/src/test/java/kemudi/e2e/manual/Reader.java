package kemudi.e2e.manual;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Run;

/// Someone at a host's prompt, in a folder that has the checkout's launcher and examples.
record Reader(Host host) {
  private static final String DESK = Host.HOME + "/desk";

  /// They are root already, so their `sudo` only runs its arguments.
  static Reader at(Host host) {
    host.write(DESK + "/bin/sudo", "#!/bin/sh\nexec \"$@\"\n");
    host.sh(
            "cd $1; chmod +x bin/sudo; ln -s \"$2/kemudi\" bin; ln -s \"$2/kemudi\" .; cp -r \"$2/examples\" .",
            DESK,
            Checkout.ROOT.toString())
        .output();
    return new Reader(host);
  }

  void follow(String page) {
    List<Step> steps = Step.allOf(Checkout.read(page));
    assertThat(steps).as("the commands of " + page).isNotEmpty();
    for (Step step : steps) {
      if (step.onlyLooks()) {
        eventually(() -> type(page, step));
      } else {
        type(page, step);
      }
    }
  }

  private void type(String page, Step step) {
    Run run =
        host.sh("exec 2>&1; set -o pipefail; cd $1; PATH=$1/bin:$PATH\n" + step.script(), DESK);
    assertThat(run.exitCode()).as("%s: %s", page, run).isEqualTo(step.exitCode());
    assertThat(run.out()).as("%s: %s", page, step.script()).containsPattern(step.output());
  }
}
