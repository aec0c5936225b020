package kemudi.e2e.harness;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/// Throwaway hosts on a network with no way out: see `scripts/testnet`.
public final class Testnet implements AutoCloseable {
  private static final String FOLDER =
      requireNonNullElse(System.getenv("TESTNET_DIR"), "/var/tmp/kemudi-e2e");

  private final String name;
  private final Thread onExit = new Thread(this::down);
  private final int size;
  private final boolean routed;

  /// On a test's parameter: how many hosts it gets, if not two.
  @Retention(RetentionPolicy.RUNTIME)
  public @interface Size {
    int value();
  }

  /// Makes hosts 1 to `size`, and host 0, which is their switch.
  public Testnet(int size) {
    this(size, false);
  }

  /// If `routed`, the last host is on a network of its own, which host 0 routes to.
  public Testnet(int size, boolean routed) {
    this("e2e-" + UUID.randomUUID().toString().substring(0, 8), size, routed);
    Runtime.getRuntime().addShutdownHook(onExit);
    String count = Integer.toString(size);
    Run.of(command("up"), "", routed ? new String[] {count, "--routed"} : new String[] {count})
        .output();
  }

  private Testnet(String name, int size, boolean routed) {
    this.name = name;
    this.size = size;
    this.routed = routed;
  }

  /// The hosts that another process has made, and will take down.
  public static Testnet borrowed(String name, int size) {
    return new Testnet(name, size, false);
  }

  public String name() {
    return name;
  }

  /// The words that run a command in host 0's network, with all else still the machine's.
  public List<String> fromOutside() {
    return List.of("nsenter", "--net", "--target", Run.of(command("pid"), "", "0").output());
  }

  boolean isBehindRouter(int number) {
    return routed && number == size;
  }

  public Host host(int number) {
    return new Host(this, number);
  }

  /// A host that is no node, from which to call as a stranger would.
  public Host outside() {
    return host(0);
  }

  public void unplug(Host host) {
    Run.of(command("cut"), "", Integer.toString(host.number())).output();
  }

  public void replug(Host host) {
    Run.of(command("heal"), "", Integer.toString(host.number())).output();
  }

  /// Cuts a host's power and starts it again. Its processes, mounts, links, rules and `/run` are
  /// lost, and its other files kept.
  public void reboot(Host host) {
    Run.of(command("reboot"), "", Integer.toString(host.number())).output();
  }

  List<String> command(String verb) {
    return List.of(
        "env",
        "TESTNET_DIR=" + FOLDER,
        Checkout.ROOT.resolve("scripts/testnet").toString(),
        verb,
        name);
  }

  /// The end of every log that kemudi has written on these hosts.
  String logs() {
    return IntStream.rangeClosed(1, size)
        .mapToObj(
            number -> host(number).sh("tail -v -n 60 /var/log/kemudi/*.log | cut -c 1-1500").out())
        .collect(joining());
  }

  private void down() {
    Run.of(command("down"), "").output();
  }

  @Override
  public void close() {
    down();
    Runtime.getRuntime().removeShutdownHook(onExit);
  }
}
