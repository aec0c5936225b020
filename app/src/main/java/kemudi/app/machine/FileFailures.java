package kemudi.app.machine;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import kemudi.model.lifecycle.Problem;

/// Puts a failed file operation into words: Java's message is often the path alone.
public final class FileFailures {
  private FileFailures() {}

  public static String reason(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "no such file or folder";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> "a file is in the way";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> requireNonNullElse(failure.getMessage(), failure.toString());
    };
  }

  public static Problem problem(IOException failure) {
    String file = failure instanceof FileSystemException named ? named.getFile() : "a file";
    return new Problem(
        "file-failed",
        "Cannot use " + file + ": " + reason(failure),
        "Check its permissions and that its disk has room, then try again.",
        failure);
  }
}
