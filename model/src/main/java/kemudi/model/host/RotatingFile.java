package kemudi.model.host;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/// Appends to a file that only its owner can read, and moves it to `NAME.1` when it is full. It
/// turns over between lines only.
public final class RotatingFile extends OutputStream {
  private static final int OLD_FILES = 3;

  private final Path file;
  private final long limit;

  /// Not a channel, which would close for good when a thread that logs is interrupted.
  private FileOutputStream out;

  private long size;
  private boolean atLineStart = true;

  public RotatingFile(Path file, long limit) throws IOException {
    this.file = file;
    this.limit = limit;
    this.out = open(file);
    this.size = Files.size(file);
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    if (length == 0) {
      return;
    }
    if (atLineStart && size > 0 && size + length > limit) {
      rotate();
    }
    out.write(bytes, offset, length);
    size += length;
    atLineStart = bytes[offset + length - 1] == '\n';
  }

  private void rotate() throws IOException {
    for (int age = OLD_FILES; age > 0; age--) {
      if (Files.exists(aged(age - 1))) {
        Files.move(aged(age - 1), aged(age), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    FileOutputStream fresh = open(file);
    out.close();
    out = fresh;
    size = 0;
  }

  private static FileOutputStream open(Path file) throws IOException {
    FileOutputStream opened = new FileOutputStream(file.toFile(), true);
    SafeFiles.setMode(file, "rw-------");
    return opened;
  }

  private Path aged(int age) {
    return age == 0 ? file : Path.of(file + "." + age);
  }

  @Override
  public synchronized void close() throws IOException {
    out.close();
  }
}
