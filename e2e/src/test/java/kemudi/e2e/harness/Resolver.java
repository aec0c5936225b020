package kemudi.e2e.harness;

/// A DNS server on a host that gives one address for every name.
public record Resolver(Host host, String pid) implements AutoCloseable {
  private static final String SCRIPT =
      """
      ($at, $usual, $label, $special) = @ARGV;
      $socket = IO::Socket::INET->new(Proto => 'udp', LocalAddr => "$at:53") or die;
      while ($socket->recv($query, 512)) {
        $question = substr($query, 12, index($query, chr(0), 12) - 7);
        $address = inet_aton(index($question, chr(length $label) . $label) > 0 ? $special : $usual);
        $answer = substr($question, -3, 1) eq chr(1) ? pack('n3Nn', 0xc00c, 1, 1, 5, 4) . $address : '';
        $socket->send(substr($query, 0, 2) . pack('n5', 0x8180, 1, $answer ? 1 : 0, 0, 0) . $question . $answer);
      }""";

  public static Resolver start(Host host, String at, String answer) {
    return withWildcard(host, at, answer, "invalid", answer);
  }

  /// Names that have `label` after their first label get the address `wildcard` instead.
  public static Resolver withWildcard(
      Host host, String at, String answer, String label, String wildcard) {
    String start = "perl -MIO::Socket::INET -e \"$@\" </dev/null >/dev/null 2>&1 & echo $!";
    return new Resolver(host, host.sh(start, SCRIPT, at, answer, label, wildcard).output());
  }

  @Override
  public void close() {
    host.run("kill", pid).output();
  }
}
