package kemudi.e2e.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Run;

/// Somewhere that traffic is sent from or served at: a host, or the network namespace of a pod.
record Place(Host host, List<String> prefix, String address) {
  private static final String CONNECTION_REFUSED = "refused";

  static Place of(Host host) {
    return new Place(host, List.of(), host.address());
  }

  static Place ofPod(Host host, String address) {
    String namespace =
        host.sh(
                "for n in $(findmnt -rn -t nsfs -o TARGET); do if nsenter --net=$n ip -o address 2>/dev/null | grep -qF \" $1/\"; then echo $n; fi; done",
                address)
            .output();
    assertThat(namespace).as("the network namespace of " + address).isNotEmpty();
    return new Place(host, List.of("nsenter", "--net=" + namespace), address);
  }

  Run run(String... words) {
    return host.run(after(words));
  }

  private String[] after(String... words) {
    return Stream.concat(prefix.stream(), Stream.of(words)).toArray(String[]::new);
  }

  /// The reply to a GET, or how it failed: `refused` or `timeout`.
  String get(String target) {
    Run run = run("curl", "--silent", "--max-time", "2", "http://" + target);
    return switch (run.exitCode()) {
      case 7 -> CONNECTION_REFUSED;
      case 28 -> "timeout";
      default -> run.output();
    };
  }

  /// The different replies to many GETs, each on a new connection. A failure is the line `failed`.
  Set<String> sample(String target) {
    return run(
            "bash",
            "-c",
            "curl --silent --fail-early --max-time 1 \"http://$0/?[1-40]\" || echo failed",
            target)
        .output()
        .lines()
        .collect(Collectors.toSet());
  }

  /// The client's address as the pod that answers sees it.
  String seenBy(String target) {
    return get(target + "/cgi-bin/client");
  }

  /// Answers each datagram to a port with a word.
  void answerUdp(int port, String word) {
    host.start(
        after(
            "perl",
            "-MIO::Socket::INET",
            "-e",
            "$s = IO::Socket::INET->new(Proto => 'udp', LocalPort => shift) or die; $w = shift; $s->send($w) while $s->recv($_, 99)",
            Integer.toString(port),
            word));
  }

  /// The reply to one datagram, always sent from the same port; "" if there is none.
  String askUdp(String target) {
    return run(
            "perl",
            "-MIO::Socket::INET",
            "-e",
            "alarm 1; $s = IO::Socket::INET->new(Proto => 'udp', LocalPort => 4000, PeerAddr => shift) or die; $s->send('?'); $s->recv($_, 99); print",
            target)
        .out();
  }

  /// Asks the cluster's DNS for an address, as a stock client does.
  Run lookUp(String name) {
    return run("busybox", "nslookup", "-type=a", name, "10.96.0.10");
  }
}
