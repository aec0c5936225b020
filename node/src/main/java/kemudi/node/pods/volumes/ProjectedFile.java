package kemudi.node.pods.volumes;

import java.nio.ByteBuffer;
import java.util.OptionalLong;

/// The content and mode of one projected file.
///
/// @param owner a user other than root who must own it
record ProjectedFile(ByteBuffer content, int mode, OptionalLong owner) {
  static ProjectedFile of(byte[] content, int mode) {
    return new ProjectedFile(ByteBuffer.wrap(content), mode, OptionalLong.empty());
  }

  byte[] bytes() {
    byte[] bytes = new byte[content.remaining()];
    content.duplicate().get(bytes);
    return bytes;
  }
}
