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
import java.util.stream.IntStream;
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
            Files.createTempDirectory(folders, ""), "a", "127.0.0.1", 0, TestEtcd.freePort());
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
  Store store(long historyBytes) {
    return new EtcdStore(etcd.client(), historyBytes);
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
  void aNewerFormatIsRefused() {
    Wire.Put.Builder newer =
        Wire.Put.newBuilder().setKey("format").setValue(ByteString.copyFromUtf8("2"));
    etcd.client()
        .commit(
            Wire.Txn.newBuilder().addSuccess(Wire.Operation.newBuilder().setPut(newer)).build());
    assertThatThrownBy(this::open).hasMessageContaining("format 2");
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
