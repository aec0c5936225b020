package kemudi.server.etcd;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.vertx.core.Vertx;
import io.vertx.core.net.SocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import kemudi.model.http.GrpcChannel;
import kemudi.model.pki.Identity;

/// Blocking calls to the member on this machine. Each fails with an [EtcdFailure].
public final class EtcdClient implements AutoCloseable {
  private static final String PACKAGE = "etcdserverpb.";
  private static final Duration PATIENCE = Duration.ofSeconds(6);

  /// For work that grows with the size of the database.
  private static final Duration LONG_PATIENCE = Duration.ofMinutes(2);

  /// As a first key, the lowest there is; as an end, none.
  private static final String EDGE = "\0";

  /// Of objects at their largest, a page of this many still fits in a small heap.
  private static final int PAGE = 100;

  private final Vertx vertx;
  private final SocketAddress address;
  private volatile GrpcChannel channel;

  EtcdClient(Vertx vertx, SocketAddress address, Identity identity) {
    this.vertx = vertx;
    this.address = address;
    this.channel = GrpcChannel.secure(vertx, address, identity, EtcdFailure::new);
  }

  /// Goes on with a new certificate. Calls that are under way fail.
  void show(Identity identity) {
    GrpcChannel old = channel;
    channel = GrpcChannel.secure(vertx, address, identity, EtcdFailure::new);
    old.close();
  }

  /// The latest revision, as a majority of the members confirms it.
  public long revision(Duration patience) {
    Wire.Range nothing = Wire.Range.newBuilder().setKey(EDGE).build();
    return call("KV", "Range", nothing, Wire.RangeReply.parser(), patience)
        .getHeader()
        .getRevision();
  }

  public long revision() {
    return revision(PATIENCE);
  }

  /// A key's value on this member, which may be behind.
  public Optional<String> peek(String key) {
    Wire.Range one = Wire.Range.newBuilder().setKey(key).setSerializable(true).build();
    return call("KV", "Range", one, Wire.RangeReply.parser()).getKvsList().stream()
        .findFirst()
        .map(pair -> pair.getValue().toStringUtf8());
  }

  /// Tells of every key as it was at a revision that this member has reached.
  public void readAll(long revision, Consumer<Wire.KeyValue> reader) {
    Wire.Range.Builder rest =
        Wire.Range.newBuilder()
            .setKey(EDGE)
            .setEnd(EDGE)
            .setRevision(revision)
            .setLimit(PAGE)
            .setSerializable(true);
    while (true) {
      Wire.RangeReply page =
          call("KV", "Range", rest.build(), Wire.RangeReply.parser(), LONG_PATIENCE);
      page.getKvsList().forEach(reader);
      if (!page.getMore()) {
        return;
      }
      rest.setKey(page.getKvsList().getLast().getKey() + EDGE);
    }
  }

  /// After a failure, the transaction may have happened or not.
  public Wire.TxnReply commit(Wire.Txn transaction) {
    return call("KV", "Txn", transaction, Wire.TxnReply.parser());
  }

  /// Tells, on an event loop, of all that happens to any key from a revision on, until the thread
  /// is interrupted or the connection ends. The events of one revision come in one reply.
  public void watchAll(long from, Consumer<Wire.WatchReply> listener) {
    Wire.Watch.Create.Builder all =
        Wire.Watch.Create.newBuilder().setKey(EDGE).setEnd(EDGE).setStartRevision(from);
    channel.stream(
        PACKAGE + "Watch",
        "Watch",
        Wire.Watch.newBuilder().setCreate(all).build(),
        Wire.WatchReply.parser(),
        listener);
  }

  /// Has every member forget what was superseded before a revision.
  public void compact(long revision) {
    tell("KV", "Compact", Wire.Compaction.newBuilder().setRevision(revision).build());
  }

  /// Compacts, unless that is done already, and returns once this member has freed the pages.
  public void erase(long revision) {
    Wire.Compaction request =
        Wire.Compaction.newBuilder().setRevision(revision).setPhysical(true).build();
    try {
      call("KV", "Compact", request, Wire.Nothing.parser(), LONG_PATIENCE);
    } catch (EtcdFailure e) {
      if (!String.valueOf(e.getMessage()).contains("has been compacted")) {
        throw e;
      }
    }
  }

  Wire.Status status() {
    return call("Maintenance", "Status", Wire.Nothing.getDefaultInstance(), Wire.Status.parser());
  }

  /// Rewrites this member's file, without what has been freed in it.
  public void defragment() {
    call(
        "Maintenance",
        "Defragment",
        Wire.Nothing.getDefaultInstance(),
        Wire.Nothing.parser(),
        LONG_PATIENCE);
  }

  void tell(String service, String method, MessageLite request) {
    call(service, method, request, Wire.Nothing.parser());
  }

  <T> T call(String service, String method, MessageLite request, Parser<T> parser) {
    return call(service, method, request, parser, PATIENCE);
  }

  private <T> T call(
      String service, String method, MessageLite request, Parser<T> parser, Duration patience) {
    return channel.call(PACKAGE + service, method, request, parser, patience);
  }

  @Override
  public void close() {
    channel.close();
  }
}
