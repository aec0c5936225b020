package kemudi.node.network.dns;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/// DNS messages on a TCP connection, where each follows its length.
final class Frames {
  private Frames() {}

  static byte[] read(DataInputStream in) throws IOException {
    byte[] message = new byte[in.readUnsignedShort()];
    in.readFully(message);
    return message;
  }

  static void write(OutputStream out, ByteBuffer message) throws IOException {
    out.write(
        ByteBuffer.allocate(2 + message.remaining())
            .putShort((short) message.remaining())
            .put(message)
            .array());
  }
}
