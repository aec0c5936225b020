package kemudi.server.etcd;

import io.vertx.core.Vertx;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.join.JoinToken;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.model.probe.StoreReport;
import kemudi.server.context.EtcdConfig;
import kemudi.server.context.ServerConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// This server's member of etcd: its files, its certificate, its process and the size of its
/// database.
public final class Etcd implements Component {
  /// In the data folder.
  public static final String AUTHORITY_FILE = "pki/etcd-ca.pem";

  /// In the data folder of a server that has joined: the members that it found, for its first
  /// start.
  public static final String SEED_FILE = "etcd/members";

  /// The code of the problem of a server that has been removed.
  public static final String REMOVED = "server-removed";

  private static final Logger LOG = LoggerFactory.getLogger(Etcd.class);
  private static final Duration LOOK_EVERY = Duration.ofMinutes(1);
  private static final long QUOTA_BYTES = 8L << 30;
  private static final long WASTE_WORTH_A_PAUSE = 32 << 20;

  /// An object of the largest size, with room for its claims.
  private static final int LARGEST_REQUEST = 8 << 20;

  private final ServerConfig server;
  private final EtcdConfig config;

  private final Path folder;
  private final CertificateAuthority authority;
  private final EtcdProcess process;
  private final EtcdClient client;
  private final WorkQueue<String> upkeep;
  private List<String> hosts = List.of();
  private @Nullable Identity identity;

  /// Opens etcd's authority in the data folder, or makes one there.
  public Etcd(ServerConfig server, EtcdConfig config, Timers timers, Vertx vertx) {
    this.server = server;
    this.config = config;

    this.folder = server.layout().data().resolve("etcd");
    this.authority =
        CertificateAuthority.open(
            server.layout().data().resolve(AUTHORITY_FILE), "kemudi-etcd-ca", timers);
    this.process = new EtcdProcess(this::arguments, timers);
    this.client =
        new EtcdClient(
            vertx,
            SocketAddress.inetSocketAddress(config.clientPort(), IpAddress.LOOPBACK.toString()),
            caller());
    this.upkeep = new WorkQueue<>("etcd upkeep", timers);
  }

  public Path folder() {
    return folder;
  }

  public EtcdClient client() {
    return client;
  }

  /// 256 bits that all servers have alike, and nobody else.
  public byte[] secretFor(String purpose) {
    return authority.secretFor(purpose);
  }

  public CertificateAuthority authority() {
    return authority;
  }

  /// How this member's database fares, together with what is known of all members.
  public StoreReport report(List<StoreReport.Member> all) {
    Wire.Status status = client.status();
    return new StoreReport(
        all, status.getDbSize(), QUOTA_BYTES, List.copyOf(status.getErrorsList()));
  }

  public Members members() {
    return new Members(client, config);
  }

  /// Whether the member in a data folder has ever been in touch with a majority.
  public static boolean hasServed(Layout layout) {
    return Files.exists(startedMark(layout));
  }

  /// Deletes what a member that has never served left behind, so that the machine can join anew.
  public static void discard(Layout layout) throws IOException {
    SafeFiles.deleteTree(layout.data().resolve("etcd"));
  }

  /// Returns without waiting for the other members: see [#awaitMajority].
  @Override
  public void start() {
    if (hasServed(server.layout()) && !Files.isDirectory(folder.resolve("data/member"))) {
      throw new Problem(
          "store-damaged",
          "etcd's data is gone from " + folder.resolve("data"),
          "Put it back; kemudi will not start with an empty store. If other servers still run, remove this one with `kubectl delete node "
              + config.name()
              + "`, run `kemudi reset --yes` here, and join again.");
    }
    serveAs(server.address(), server.otherNames());
    process.start();
    upkeep.addAfter("size", LOOK_EVERY);
    upkeep.serve(
        1,
        _ -> {
          try {
            shrink();
          } catch (EtcdFailure e) {
            LOG.debug("etcd's size is not known now", e);
          }
          return Next.after(LOOK_EVERY);
        });
  }

  /// Returns whether this member is in touch with a majority, as soon as it is or the time is up.
  /// Throws a [Problem] if it never will be.
  public boolean awaitMajority(Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    int exits = process.exits();
    try {
      do {
        requireMember();
        if (process.exits() > exits + 1) {
          throw new Problem(
              "etcd-failed",
              "etcd does not stay up: " + process.lastWords(),
              seed().isPresent() && !hasServed(server.layout())
                  ? "See that TCP port "
                      + config.peerPort()
                      + " is open between the servers, and run `kemudi join` again."
                  : "Mend that, and run `kemudi up` again. Its data is in " + folder + ".");
        }
        try {
          client.revision(Duration.ofSeconds(2));
          if (!hasServed(server.layout())) {
            write(startedMark(server.layout()), "");
          }
          return true;
        } catch (EtcdFailure _) {
          Thread.sleep(50);
        }
      } while (System.nanoTime() - deadline < 0);
      return false;
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  /// Takes this member out, unless it is the only one.
  public void leave() {
    Members members = members();
    List<Members.Member> all = members.list();
    if (all.stream()
        .anyMatch(member -> !member.learner() && !member.name().equals(config.name()))) {
      all.stream().filter(member -> member.name().equals(config.name())).forEach(members::remove);
    }
  }

  /// Leaves, if this member has joined others, and counts as never having served.
  public void withdraw() throws IOException {
    if (seed().isPresent()) {
      leave();
      Files.deleteIfExists(startedMark(server.layout()));
    }
  }

  /// Throws a [Problem] if this server has been removed.
  public void requireMember() {
    if (process.isRemoved()) {
      throw new Problem(
          REMOVED,
          "Server " + config.name() + " has been removed from the cluster",
          "Clear this machine with `kemudi reset --yes`; it can then join again.");
    }
  }

  /// Replaces the member's certificate if the machine's addresses have changed or it is due. etcd
  /// reads the file at each handshake, and refuses a peer that calls from an address not in it.
  public synchronized void serveAs(IpAddress address, List<String> otherNames) {
    List<String> wanted =
        Stream.concat(
                Stream.of(address, IpAddress.LOOPBACK).map(IpAddress::toString),
                otherNames.stream())
            .distinct()
            .toList();
    boolean due = identity != null && authority.isDue(identity);
    if (due || !wanted.equals(hosts)) {
      Identity fresh = authority.peer(Subject.of(config.name()), wanted);
      write(folder.resolve("authority.pem"), fresh.authority());
      write(folder.resolve("member.pem"), fresh.certificate() + fresh.key());
      if (identity != null) {
        client.show(caller());
      }
      identity = fresh;
      hosts = wanted;
    }
  }

  private Identity caller() {
    return authority.client(Subject.of("kube-apiserver"));
  }

  private static Path startedMark(Layout layout) {
    return layout.data().resolve("etcd/started");
  }

  private static void write(Path file, String text) {
    try {
      SafeFiles.writeSecret(file, text);
    } catch (IOException e) {
      throw new Problem(
          "store-failed",
          "Cannot write " + file + ": " + e,
          "Check that its disk has room and is writable.",
          e);
    }
  }

  /// Only what releases 3.4 to 3.6 all take. The `initial` ones count at the first start alone.
  private List<String> arguments() {
    String clients = "https://" + IpAddress.LOOPBACK + ":" + config.clientPort();
    String own = config.peerUrl(server.address());
    Optional<String> seed = seed();
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--name=" + config.name(),
                "--data-dir=" + folder.resolve("data"),
                "--listen-client-urls=" + clients,
                "--advertise-client-urls=" + clients,
                "--listen-peer-urls=" + config.peerUrl(server.bindAddress()),
                "--initial-advertise-peer-urls=" + own,
                "--initial-cluster=" + seed.orElse(config.name() + "=" + own),
                "--initial-cluster-state=" + (seed.isPresent() ? "existing" : "new"),
                "--initial-cluster-token=" + JoinToken.hashOf(authority.certificate()),
                "--max-request-bytes=" + LARGEST_REQUEST,
                "--max-txn-ops=65536", // a Service claims each of its node ports
                "--quota-backend-bytes=" + QUOTA_BYTES,
                "--snapshot-count=5000", // it holds that many writes in memory
                "--heartbeat-interval=150",
                "--election-timeout=1500",
                "--pre-vote=true", // a member that comes back does not unseat the leader
                "--enable-grpc-gateway=false",
                "--logger=zap",
                "--log-level=warn"));
    for (String side : List.of("--", "--peer-")) {
      arguments.addAll(
          List.of(
              side + "client-cert-auth=true",
              side + "trusted-ca-file=" + folder.resolve("authority.pem"),
              side + "cert-file=" + folder.resolve("member.pem"),
              side + "key-file=" + folder.resolve("member.pem")));
    }
    return arguments;
  }

  private Optional<String> seed() {
    Path file = server.layout().data().resolve(SEED_FILE);
    try {
      return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Compaction only frees pages inside the file. Rewriting it pauses this member, so that waits
  /// until most of it is waste, or etcd has stopped taking writes for its size.
  public void shrink() {
    Wire.Status status = client.status();
    long waste = status.getDbSize() - status.getDbSizeInUse();
    boolean full = status.getErrorsList().stream().anyMatch(error -> error.contains("NOSPACE"));
    if (waste > WASTE_WORTH_A_PAUSE && (full || waste > status.getDbSizeInUse())) {
      client.defragment();
      LOG.info("etcd's database has shrunk by {} MiB", waste >> 20);
    }
    if (full && status.getDbSizeInUse() < QUOTA_BYTES / 10 * 9) {
      client.tell(
          "Maintenance",
          "Alarm",
          Wire.Alarm.newBuilder()
              .setAction(Wire.Alarm.Action.DEACTIVATE)
              .setMemberId(status.getHeader().getMemberId())
              .setKind(Wire.Alarm.Kind.NO_SPACE)
              .build());
    }
  }

  @Override
  public void close() {
    upkeep.close();
    client.close();
    process.close();
  }
}
