package kemudi.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;

/// One throwaway host, with its own network, processes, `/etc`, `/run`, `/var/lib` and `/var/log`.
public record Host(Testnet testnet, int number) {
  /// The machine's `/root` is shared by all hosts, so each gets a home of its own.
  public static final String HOME = "/var/lib";

  public String name() {
    return "host" + number;
  }

  public String address() {
    return number == 0
        ? "10.10.255.254"
        : (testnet.isBehindRouter(number) ? "10.20.0." : "10.10.0.") + number;
  }

  /// The words that run a command on this host.
  List<String> prefix() {
    return Stream.concat(
            testnet.command("exec").stream(),
            Stream.of(
                Integer.toString(number),
                "env",
                "-u",
                "SUDO_USER",
                "-u",
                "KUBECONFIG",
                "-u",
                "DOCKER_CONFIG",
                "HOME=" + HOME))
        .toList();
  }

  /// The words that run one of the machine's own programs in this host's network alone.
  List<String> networkPrefix() {
    String init = Run.of(testnet.command("pid"), "", Integer.toString(number)).output();
    return List.of("nsenter", "--target", init, "--net");
  }

  public Run run(String... words) {
    return Run.of(prefix(), "", words);
  }

  public Run runWithInput(String input, String... words) {
    return Run.of(prefix(), input, words);
  }

  /// Runs a shell script, which gets the arguments as `$1` and so on.
  public Run sh(String script, String... arguments) {
    return run(
        Stream.concat(Stream.of("bash", "-ec", script, "bash"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /// Starts a command that runs until the host is taken down.
  public void start(String... words) {
    sh("setsid -f \"$@\" </dev/null >/dev/null 2>&1", words).output();
  }

  public Run kemudi(String... words) {
    return run(after(Checkout.LAUNCHER.toString(), words));
  }

  /// Stock crane, with the login that `up` left in this host's home.
  public Run crane(String... words) {
    return run(after("crane", words));
  }

  /// Stock kubectl as the administrator of the server on this host.
  public Kubectl kubectl() {
    return new Kubectl(prefix(), "/etc/kemudi/admin.kubeconfig", "default");
  }

  public String read(String file) {
    return run("cat", file).output();
  }

  public void write(String file, String text) {
    runWithInput(text, "sh", "-ec", "mkdir -p \"${1%/*}\"; cat >\"$1\"", "sh", file).output();
  }

  public boolean exists(String file) {
    return run("test", "-e", file).succeeded();
  }

  /// The body of a good reply to a GET from this host. Anything else fails the test.
  public String fetch(String url) {
    return tryFetch(url).output();
  }

  public Run tryFetch(String url) {
    return run("curl", "--silent", "--show-error", "--fail", "--max-time", "5", url);
  }

  /// The pid of this host's daemon, as the host sees it.
  public String daemonPid() {
    return read("/run/kemudi/daemon.pid");
  }

  /// Ends this host's daemon as a crash would.
  public void killDaemon() {
    String pid = daemonPid();
    run("kill", "-9", pid).output();
    Eventually.eventually(() -> assertThat(exists("/proc/" + pid)).as("the daemon runs").isFalse());
  }

  /// Pushes an image of the machine's static busybox, with all its applets in `/bin`.
  public void pushBusybox(String image) {
    sh(
            """
        root=$(mktemp -d -p /run)
        mkdir -p "$root"/{bin,etc,tmp} && chmod 755 "$root" && chmod 1777 "$root/tmp"
        cp "$(command -v busybox)" "$root/bin"
        (cd "$root/bin" && for applet in $(busybox --list); do [ -e "$applet" ] || busybox ln -s busybox "$applet"; done)
        echo root:x:0:0::/:/bin/sh >"$root/etc/passwd"
        tar -C "$root" -cf "$root.tar" bin etc tmp
        crane append --oci-empty-base -f "$root.tar" -t "$1"
        crane mutate --set-platform "linux/$2" --env PATH=/bin --cmd sh "$1"
        rm -r "$root" "$root.tar"
        """,
            image,
            System.getProperty("os.arch").replace("aarch64", "arm64"))
        .output();
  }

  private static String[] after(String first, String... rest) {
    return Stream.concat(Stream.of(first), Stream.of(rest)).toArray(String[]::new);
  }
}
