package kemudi.node.streams;

/// One stream of a remote command.
enum Channel {
  STDIN(0, "stdin"),
  STDOUT(1, "stdout"),
  STDERR(2, "stderr"),
  RESULT(3, "error"),
  RESIZE(4, "resize");

  private final int number;
  private final String streamType;

  Channel(int number, String streamType) {
    this.number = number;
    this.streamType = streamType;
  }

  /// The first byte of its WebSocket messages.
  byte number() {
    return (byte) number;
  }

  /// What SPDY calls it.
  String streamType() {
    return streamType;
  }

  /// A client's SPDY streams have odd ids, which must rise in the order of opening.
  int streamId() {
    return 2 * number + 1;
  }

  boolean comesFromClient() {
    return this == STDIN || this == RESIZE;
  }
}
