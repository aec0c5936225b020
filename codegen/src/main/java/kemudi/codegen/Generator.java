package kemudi.codegen;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/// Writes the generated sources and resources, unless they are newer than the generator's own.
public final class Generator {
  private Generator() {}

  /// Takes the generator's source folder and the folder to write.
  public static void main(String[] arguments) throws IOException {
    Path output = Path.of(arguments[1]);
    Path stamp = output.resolve("stamp");
    if (Files.exists(stamp) && isNewerThanAll(stamp, Path.of(arguments[0]))) {
      return;
    }
    delete(output);
    Catalog catalog = Catalog.load();
    Path resources = output.resolve("resources/kemudi/model/schema");
    write(resources.resolve("schema.txt"), SchemaWriter.schema(catalog));
    write(resources.resolve("definitions.json"), SchemaWriter.definitions(catalog));
    Set<String> packages = new TreeSet<>();
    for (Definition definition : catalog.definitions().values()) {
      packages.add(definition.javaPackage());
      write(source(output, definition.javaName()), new ViewWriter(catalog, definition).write());
    }
    for (String name : packages) {
      write(source(output, name + ".package-info"), ViewWriter.packageInfo(name));
    }
    write(stamp, "");
  }

  private static Path source(Path output, String className) {
    return output.resolve("java/" + className.replace('.', '/') + ".java");
  }

  private static boolean isNewerThanAll(Path stamp, Path folder) throws IOException {
    FileTime stamped = Files.getLastModifiedTime(stamp);
    try (Stream<Path> files = Files.walk(folder)) {
      return files.allMatch(file -> file.toFile().lastModified() < stamped.toMillis());
    }
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.writeString(file, text);
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
