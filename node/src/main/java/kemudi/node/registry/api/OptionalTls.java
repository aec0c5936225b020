package kemudi.node.registry.api;

import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SniHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.Mapping;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.List;
import java.util.function.Function;
import kemudi.model.http.Exchange;

/// Lets a plain listener speak TLS to the clients that begin with it. Vert.x has no such option, so
/// this reaches the Netty pipeline through an internal class; no other code of the registry does.
public final class OptionalTls {
  private static final int HANDSHAKE = 0x16;

  private OptionalTls() {}

  /// Call it on a new connection's event loop, before its first byte is read. `contexts` is given
  /// the name that the client asks for, or "".
  public static void offer(HttpConnection connection, Function<String, SslContext> contexts) {
    Mapping<String, SslContext> byName = name -> contexts.apply(requireNonNullElse(name, ""));
    pipeline(connection)
        .addFirst(
            new ByteToMessageDecoder() {
              @Override
              protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
                if (in.getByte(in.readerIndex()) == HANDSHAKE) {
                  context.pipeline().replace(this, "sni", new SniHandler(byName));
                } else {
                  context.pipeline().remove(this);
                }
              }
            });
  }

  static boolean isSecure(Exchange exchange) {
    return pipeline(exchange.raw().connection()).get(SslHandler.class) != null;
  }

  private static ChannelPipeline pipeline(HttpConnection connection) {
    return ((ConnectionBase) connection).channel().pipeline();
  }
}
