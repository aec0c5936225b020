package kemudi.model.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.grpc.client.GrpcClient;
import io.vertx.grpc.client.GrpcClientOptions;
import io.vertx.grpc.client.GrpcClientRequest;
import io.vertx.grpc.client.GrpcClientResponse;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.common.ServiceName;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.pki.Identity;
import org.jspecify.annotations.Nullable;

/// Blocking gRPC calls to one address.
public final class GrpcChannel implements AutoCloseable {
  private static final int LARGEST_MESSAGE = 16 << 20;

  /// Makes the exception with which a call fails.
  @FunctionalInterface
  public interface Failures {
    RuntimeException of(GrpcStatus status, String message, @Nullable Throwable cause);
  }

  private final GrpcClient client;
  private final Failures failures;
  private final Context context;
  private final SocketAddress address;

  /// Without TLS.
  public GrpcChannel(Vertx vertx, SocketAddress address, Failures failures) {
    this(
        vertx,
        address,
        failures,
        GrpcClient.client(vertx, new GrpcClientOptions().setMaxMessageSize(LARGEST_MESSAGE)));
  }

  /// With mutual TLS, to a server that is trusted with replies of any size.
  public static GrpcChannel secure(
      Vertx vertx, SocketAddress address, Identity identity, Failures failures) {
    HttpClientOptions tls =
        HttpCaller.trusting(identity.authority())
            .setKeyCertOptions(Tls.keys(identity))
            .setSsl(true);
    return new GrpcChannel(
        vertx,
        address,
        failures,
        GrpcClient.client(
            vertx, new GrpcClientOptions().setMaxMessageSize(Integer.MAX_VALUE), tls));
  }

  private GrpcChannel(Vertx vertx, SocketAddress address, Failures failures, GrpcClient client) {
    this.client = client;
    this.failures = failures;
    this.context = vertx.getOrCreateContext();
    this.address = address;
  }

  /// One call in progress. Its handlers are all set on the event loop, so no reply is missed.
  private final class Call {
    private final Promise<Boolean> ended = Promise.promise();
    private final Consumer<byte[]> replies;
    private volatile @Nullable GrpcClientRequest<Buffer, Buffer> request;

    Call(String service, String method, MessageLite message, Consumer<byte[]> replies) {
      this.replies = replies;
      Buffer body = Buffer.buffer(message.toByteArray());
      context.runOnContext(
          _ ->
              Future.succeededFuture() // so that the refusal of a closed client ends the call too
                  .compose(_ -> client.request(address))
                  .compose(
                      opened -> {
                        request = opened;
                        return opened
                            .serviceName(ServiceName.create(service))
                            .methodName(method)
                            .send(body);
                      })
                  .onComplete(this::listen, this::end));
    }

    private void listen(GrpcClientResponse<Buffer, Buffer> response) {
      response.handler(reply -> replies.accept(reply.getBytes())).exceptionHandler(this::end);
      response
          .end()
          .onComplete(
              result -> {
                GrpcStatus status = response.status();
                if (status == GrpcStatus.OK) {
                  ended.tryComplete(true);
                } else if (status == null) {
                  end(result.cause());
                } else {
                  String message = requireNonNullElse(response.statusMessage(), status.name());
                  ended.tryFail(failures.of(status, message, null));
                }
              });
    }

    private void end(@Nullable Throwable cause) {
      String why = cause == null ? "the connection closed" : cause.getMessage();
      ended.tryFail(
          failures.of(GrpcStatus.UNAVAILABLE, "no answer from " + address + ": " + why, cause));
    }

    void await(Duration patience) {
      try {
        ended
            .future()
            .toCompletionStage()
            .toCompletableFuture()
            .get(patience.toMillis(), TimeUnit.MILLISECONDS);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof RuntimeException failure
            ? failure
            : failures.of(GrpcStatus.INTERNAL, e.toString(), e);
      } catch (TimeoutException e) {
        cancel();
        throw failures.of(
            GrpcStatus.DEADLINE_EXCEEDED,
            "no answer from " + address + " within " + patience.toSeconds() + " s",
            e);
      } catch (InterruptedException e) {
        cancel();
        throw new Stopped(e);
      }
    }

    private void cancel() {
      GrpcClientRequest<Buffer, Buffer> open = request;
      if (open != null) {
        open.cancel();
      }
    }
  }

  public <T> T call(
      String service, String method, MessageLite request, Parser<T> parser, Duration patience) {
    AtomicReference<byte[]> reply = new AtomicReference<>(new byte[0]);
    new Call(service, method, request, reply::set).await(patience);
    return parse(parser, requireNonNull(reply.get()));
  }

  /// Hands each reply to a listener, on an event loop, and returns when the stream ends.
  public <T> void stream(
      String service, String method, MessageLite request, Parser<T> parser, Consumer<T> listener) {
    new Call(service, method, request, reply -> listener.accept(parse(parser, reply)))
        .await(Duration.ofDays(36_500));
  }

  private <T> T parse(Parser<T> parser, byte[] bytes) {
    try {
      return parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw failures.of(GrpcStatus.INTERNAL, "the reply is unreadable: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    Futures.awaitQuietly(client.close());
  }
}
