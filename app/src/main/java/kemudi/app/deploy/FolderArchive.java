package kemudi.app.deploy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import kemudi.model.host.Program;

/// Packs a folder for a build. What it is told to ignore never leaves the folder, and a link stays
/// a link.
record FolderArchive(Path folder) {
  static final List<String> DOCKERFILES = List.of("Dockerfile", "Containerfile");
  private static final List<String> IGNORE_FILES = List.of(".containerignore", ".dockerignore");

  boolean hasDockerfile() {
    return DOCKERFILES.stream().map(folder::resolve).anyMatch(Files::isRegularFile);
  }

  /// Writes a gzipped tar file into an empty folder, and returns it.
  Path packInto(Path scratch) throws IOException {
    Path list = Files.write(scratch.resolve("list"), list());
    Path archive = scratch.resolve("source.tar.gz");
    Program.of(
            "tar",
            "--create",
            "--gzip",
            "--file",
            archive.toString(),
            "--directory",
            folder.toString(),
            "--no-recursion",
            "--null",
            "--verbatim-files-from",
            "--files-from",
            list.toString())
        .withTimeout(Duration.ofMinutes(30))
        .output();
    return archive;
  }

  private byte[] list() throws IOException {
    Optional<Path> rules =
        IGNORE_FILES.stream().map(folder::resolve).filter(Files::isRegularFile).findFirst();
    DockerIgnore ignore =
        new DockerIgnore(rules.isEmpty() ? "" : new String(Files.readAllBytes(rules.get()), UTF_8));
    ByteArrayOutputStream names = new ByteArrayOutputStream();
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path each, BasicFileAttributes attributes) {
            boolean enter =
                each.equals(folder)
                    || (!each.endsWith(".git") && (add(each) || ignore.hasExceptions()));
            return enter ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path each, BasicFileAttributes attributes) {
            if (!attributes.isOther()) {
              add(each);
            }
            return FileVisitResult.CONTINUE;
          }

          private boolean add(Path each) {
            byte[] bytes = nameOf(each);
            String name = new String(bytes, UTF_8);
            boolean wanted =
                DOCKERFILES.contains(name) || IGNORE_FILES.contains(name) || !ignore.excludes(name);
            if (wanted) {
              names.writeBytes(bytes);
              names.write(0);
            }
            return wanted;
          }
        });
    return names.toByteArray();
  }

  /// By way of a URI, which keeps the bytes of a name whatever the locale.
  private byte[] nameOf(Path file) {
    String escaped = file.toUri().getRawPath().substring(folder.toUri().getRawPath().length());
    return URLDecoder.decode(escaped.replaceFirst("/$", "").replace("+", "%2B"), ISO_8859_1)
        .getBytes(ISO_8859_1);
  }
}
