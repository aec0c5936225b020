package kemudi.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Stream;
import kemudi.e2e.harness.Host;
import kemudi.model.client.RemoteClient;
import kemudi.model.http.EventLoops;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.pki.Identity;

/// The daemon of one host, as its kernel and its JVM see it. containerd and pods are not counted.
record Daemon(Host host, String pid) {
  /// Ticks a second, on every Linux that kemudi runs on.
  private static final double CLOCK_TICKS = 100;

  static Daemon on(Host host) {
    return new Daemon(host, host.daemonPid());
  }

  static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /// The administrator's client, which calls from this process.
  RemoteClient client(EventLoops loops) {
    JsonObject config = YamlReader.readObject(host.read(host.kubectl().kubeconfig()));
    JsonObject user = config.array("users").objects().getFirst().object("user");
    JsonObject cluster = config.array("clusters").objects().getFirst().object("cluster");
    Identity admin =
        new Identity(
            decoded(user, "client-certificate-data"),
            decoded(user, "client-key-data"),
            decoded(cluster, "certificate-authority-data"));
    return new RemoteClient(loops.vertx(), URI.create(url()), admin, "bench");
  }

  String url() {
    return "https://" + host.address() + ":6443";
  }

  private static String decoded(JsonObject section, String key) {
    return new String(Base64.getDecoder().decode(section.string(key)), UTF_8);
  }

  double residentMebibytes() {
    return Measures.number(proc("smaps_rollup"), "(?m)^Rss: +(\\d+)") / 1024;
  }

  double writtenKibibytes() {
    return Measures.number(proc("io"), "(?m)^write_bytes: (\\d+)") / 1024;
  }

  /// With that of the programs that it has run, such as `nft`.
  double cpuSeconds() {
    String stat = proc("stat");
    return Stream.of(stat.substring(stat.lastIndexOf(')') + 2).split(" "))
            .skip(11)
            .limit(4)
            .mapToDouble(Double::parseDouble)
            .sum()
        / CLOCK_TICKS;
  }

  /// What a full collection leaves.
  double liveHeapMebibytes() {
    return Measures.number(jcmd("GC.class_histogram"), "(?m)^Total +\\d+ +(\\d+)") / (1 << 20);
  }

  /// Of the platform and virtual alike.
  double threads() {
    jcmd("Thread.dump_to_file", "-overwrite", "/run/threads.txt");
    return host.read("/run/threads.txt").lines().filter(line -> line.startsWith("#")).count();
  }

  double descriptors() {
    return host.run("ls", "/proc/" + pid + "/fd").output().lines().count();
  }

  double mounts() {
    return proc("mountinfo").lines().count();
  }

  String jcmd(String... words) {
    return host.run(
            Stream.concat(Stream.of(jdkTool("jcmd"), pid), Stream.of(words)).toArray(String[]::new))
        .output();
  }

  private String proc(String file) {
    return host.read("/proc/" + pid + "/" + file);
  }
}
