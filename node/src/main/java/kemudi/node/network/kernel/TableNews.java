package kemudi.node.network.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Hears from the kernel of each transaction that touches one nftables table, whoever made it.
public final class TableNews implements AutoCloseable {
  private static final int NETFILTER = 12;
  private static final int NFTABLES_GROUP = 1 << 6;
  private static final int END_OF_TRANSACTION = 10 << 8 | 15;

  /// Past a message's two headers and its first attribute's comes the name of its table.
  private static final int NAME_OFFSET = 16 + 4 + 4;

  /// What happened since the last look.
  ///
  /// @param complete false if there was more news than the kernel would queue
  public record Summary(int transactions, boolean complete) {}

  private final RawSocket socket;
  private final ByteBuffer name;
  private boolean touched;
  private int transactions;

  public TableNews(String table) throws IOException {
    name = ByteBuffer.wrap((table + "\0").getBytes(UTF_8));
    socket = new RawSocket(RawSocket.NETLINK, NETFILTER);
    try {
      socket.bind(
          ByteBuffer.allocate(12)
              .order(ByteOrder.nativeOrder())
              .putShort(0, (short) RawSocket.NETLINK)
              .putInt(8, NFTABLES_GROUP)
              .array());
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  public Summary take() {
    transactions = 0;
    boolean complete = socket.drain(this::read);
    touched &= complete;
    return new Summary(transactions, complete);
  }

  private void read(ByteBuffer messages) {
    messages.order(ByteOrder.nativeOrder());
    int at = 0;
    while (at + NAME_OFFSET <= messages.limit()) {
      if (messages.getShort(at + 4) == END_OF_TRANSACTION) {
        transactions += touched ? 1 : 0;
        touched = false;
      } else if (at + NAME_OFFSET + name.limit() <= messages.limit()) {
        touched |= messages.slice(at + NAME_OFFSET, name.limit()).equals(name);
      }
      at += Math.max(NAME_OFFSET, (messages.getInt(at) + 3) & ~3);
    }
  }

  @Override
  public void close() {
    socket.close();
  }
}
