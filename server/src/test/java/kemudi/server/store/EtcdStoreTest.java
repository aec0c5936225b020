package kemudi.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import kemudi.model.FreePorts;
import kemudi.model.host.SafeFiles;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.server.context.EtcdConfig;
import kemudi.server.context.ServerConfig;
import kemudi.server.etcd.Etcd;
import kemudi.server.etcd.TestEtcd;
import kemudi.server.etcd.Wire;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EtcdStoreTest extends StoreContract {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir static Path folders;
  private static final Lifecycle SHARED = new Lifecycle();
  private static final SystemTimers TIMERS = SHARED.own(new SystemTimers());
  private static final EventLoops LOOPS = SHARED.own(new EventLoops());

  private ServerConfig config;
  private Etcd etcd;

  @BeforeEach
  void startFirst() throws IOException {
    config =
        TestEtcd.config(
            Files.createTempDirectory(folders, ""), "a", "127.0.0.1", 0, FreePorts.next());
    startEtcd();
  }

  private void startEtcd() {
    etcd = new Etcd(config, config.etcd().orElseThrow(), TIMERS, LOOPS.vertx());
    etcd.start();
    assertThat(etcd.awaitMajority(PATIENCE)).isTrue();
  }

  @AfterEach
  void stopEtcd() {
    closeStores();
    etcd.close();
  }

  @AfterAll
  static void closeShared() {
    SHARED.close();
  }

  @Override
  DurableStore store(long historyBytes) {
    return new EtcdStore(etcd.client(), sealer("a"), historyBytes);
  }

  private Sealer sealer(String server) {
    return new Sealer(
        config.layout().data().resolve(server + ".keys"), TIMERS, () -> etcd.secretFor("test"));
  }

  /// A store with a key file of its own.
  private EtcdStore server(String name) {
    return start(new EtcdStore(etcd.client(), sealer(name), MemoryStore.HISTORY_BYTES));
  }

  private static List<String> keyIds(EtcdStore store) {
    return store.secretKeys().keys().stream().map(SealingKey::id).toList();
  }

  private static List<String> secrets(Store store) {
    store.barrier();
    return contents(store.list("secrets/", "", 0));
  }

  @Test
  void secretsNeverReachEtcdInPlainText() throws IOException {
    Store store = open();
    put(store, "secrets/n/a", "hunter2");
    put(store, "things/a", "in the open");
    assertThat(DiskText.under(config.layout().data().resolve("etcd/data")))
        .contains("in the open")
        .doesNotContain("hunter2");
    assertThat(secrets(server("b"))).containsExactly("secrets/n/a=hunter2");
  }

  @Test
  void format1OpensWholeAndItsDatabaseKeepsNoPlainText() throws IOException {
    etcd.client().commit(EtcdKeys.replacing("format", 0, new byte[] {'1'}));
    long revision = 0;
    for (String value : List.of("hunter1", "hunter2")) {
      Wire.Txn put =
          EtcdKeys.replacing("objects/secrets/n/a", revision, Entry.encode(object(value)));
      revision = etcd.client().commit(put).getHeader().getRevision();
    }

    assertThat(secrets(server("a"))).containsExactly("secrets/n/a=hunter2");
    assertThat(secrets(server("b"))).containsExactly("secrets/n/a=hunter2");
    assertThat(etcd.client().peek("format")).hasValue("2");
    assertThat(DiskText.under(config.layout().data().resolve("etcd/data/member/snap")))
        .contains("secrets/n/a")
        .doesNotContain("hunter");
  }

  @Test
  void keysRotateWhileAnotherServerWrites() {
    EtcdStore rotating = server("a");
    EtcdStore writing = server("b");
    put(rotating, "secrets/n/a", "old");
    List<String> before = keyIds(rotating);
    CompletableFuture<Void> writes =
        CompletableFuture.runAsync(
            () -> IntStream.range(0, 60).forEach(i -> put(writing, "secrets/n/" + i, "new")));
    for (int i = 0; i < 3; i++) {
      rotating.secretKeys().rotate();
      rotating.secretKeys().retire();
    }
    writes.join();

    assertThat(keyIds(writing)).hasSize(1).isEqualTo(keyIds(rotating)).isNotEqualTo(before);
    writing.close();
    assertThat(secrets(server("b"))).hasSize(61).contains("secrets/n/a=old");
  }

  @Test
  void aServerThatWasAwayCatchesUpOnRotations() {
    EtcdStore rotating = server("a");
    server("b").close();
    put(rotating, "secrets/n/a", "1");
    rotating.secretKeys().rotate();
    rotating.secretKeys().rotate();
    etcd.client().erase(etcd.client().revision());

    EtcdStore back = server("b");
    assertThat(secrets(back)).containsExactly("secrets/n/a=1");
    assertThat(keyIds(back)).hasSize(3).isEqualTo(keyIds(rotating));
  }

  @Test
  void aRotationThatWasCutShortLosesNothing() {
    EtcdStore crashed = server("a");
    put(crashed, "secrets/n/a", "1");
    crashed.close();
    etcd.client()
        .commit(EtcdKeys.replacing(EtcdKeys.HANDOVER_KEY, 0, sealer("a").withNewKey().handover()));

    EtcdStore again = server("a");
    assertThat(keyIds(again)).hasSize(2);
    again.secretKeys().retire();
    again.close();
    assertThat(secrets(server("a"))).containsExactly("secrets/n/a=1");
  }

  @Test
  void aServerWithoutTheKeyIsRefused() {
    EtcdStore store = server("a");
    put(store, "secrets/n/a", "1");
    store.secretKeys().rotate();
    store.secretKeys().retire();
    etcd.client().erase(etcd.client().revision());

    assertThatThrownBy(() -> server("b")).hasMessageContaining("b.keys is missing");
  }

  @Test
  void afterABarrierOneServerReadsWhatAnotherWrote() {
    Store writer = open();
    Store reader = open();
    for (int i = 0; i < 50; i++) {
      long revision =
          writer
              .commit(
                  Commit.put("things/" + i, 0, object("")).claiming(Set.of(), Set.of("port/" + i)))
              .orElseThrow()
              .revision();
      reader.barrier();
      assertThat(reader.get("things/" + i).revision()).isEqualTo(revision);
      assertThat(reader.lastChange("things")).isEqualTo(revision);
      assertThat(reader.isClaimed("port/" + i)).isTrue();
    }
  }

  @Test
  void spaceComesBackAfterTheLargestObjects() throws IOException {
    Store store = open(SMALL_HISTORY);
    IntStream.range(0, 16).forEach(_ -> put(store, "things/a", "x".repeat(3 << 20)));
    Path database = config.layout().data().resolve("etcd/data/member/snap/db");
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    do {
      put(store, "things/a", "x".repeat(8000));
      etcd.shrink();
    } while (Files.size(database) > 32 << 20 && System.nanoTime() < deadline);
    assertThat(Files.size(database)).isLessThan(32 << 20);
  }

  @Test
  void aStoreOutlivesTheCrashOfItsEtcd() {
    Store store = open();
    long before = put(store, "things/a", "1");
    ProcessHandle crashing =
        ProcessHandle.current()
            .children()
            .filter(
                child ->
                    child
                        .info()
                        .commandLine()
                        .orElse("")
                        .contains(config.layout().data().toString()))
            .findFirst()
            .orElseThrow();
    crashing.destroyForcibly();
    crashing.onExit().join();

    assertThat(etcd.awaitMajority(PATIENCE)).isTrue();
    assertThat(put(store, "things/a", "2")).isEqualTo(before + 1);
  }

  @Test
  void aStoreWithoutItsEtcdRefusesReadsAndEndsWatches() {
    Store store = open();
    long since = put(store, "things/a", "1");
    FutureTask<Store.Changes> watch =
        new FutureTask<>(() -> store.changes("things", since, Duration.ofHours(1)));
    Thread.startVirtualThread(watch);
    etcd.close();

    assertThatThrownBy(store::barrier).hasMessageContaining("majority");
    assertThatThrownBy(() -> watch.get(60, TimeUnit.SECONDS)).hasMessageContaining("majority");
  }

  @Test
  void aNewerFormatIsRefused() {
    Wire.Put.Builder newer =
        Wire.Put.newBuilder().setKey("format").setValue(ByteString.copyFromUtf8("3"));
    etcd.client()
        .commit(
            Wire.Txn.newBuilder().addSuccess(Wire.Operation.newBuilder().setPut(newer)).build());
    assertThatThrownBy(this::open).hasMessageContaining("format 3");
  }

  @Test
  void lostDataIsNeverReplaced() throws IOException {
    etcd.close();
    SafeFiles.deleteTree(config.layout().data().resolve("etcd/data"));
    assertThatThrownBy(this::startEtcd).hasMessageContaining("etcd's data is gone");
  }

  @Test
  void onlyACertificateOfEtcdsOwnAuthorityOpensItsPorts() throws IOException {
    CertificateAuthority own =
        CertificateAuthority.open(config.layout().data().resolve(Etcd.AUTHORITY_FILE), "", TIMERS);
    Identity admin =
        CertificateAuthority.create("kemudi-ca", TIMERS)
            .client(Subject.of("admin", "system:masters"));
    EtcdConfig ports = config.etcd().orElseThrow();
    for (int port : List.of(ports.clientPort(), ports.peerPort())) {
      assertThat(version(port, own.client(Subject.of("server")))).isEqualTo(200);
      assertThatThrownBy(
              () -> version(port, new Identity(admin.certificate(), admin.key(), own.pem())))
          .isInstanceOf(IOException.class);
    }
  }

  private static int version(int port, Identity identity) throws IOException {
    HttpClientOptions options =
        HttpCaller.trusting(identity.authority())
            .setKeyCertOptions(Tls.keys(identity))
            .setProtocolVersion(HttpVersion.HTTP_1_1)
            .setUseAlpn(false);
    try (HttpCaller http = new HttpCaller(LOOPS.vertx(), options)) {
      return http.call(
              HttpMethod.GET,
              URI.create("https://127.0.0.1:" + port + "/version"),
              Map.of(),
              null,
              Duration.ofSeconds(10))
          .status();
    }
  }
}
