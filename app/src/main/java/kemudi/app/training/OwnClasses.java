package kemudi.app.training;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/// Code that would change the machine cannot run in training. Its classes can still be initialized,
/// which also loads much of what they use.
final class OwnClasses {
  private OwnClasses() {}

  /// Takes a pattern for folders of the jar.
  static void load(String folders) throws IOException {
    String classPath = System.getProperty("java.class.path");
    if (!Files.isRegularFile(Path.of(classPath))) {
      return;
    }
    try (JarFile jar = new JarFile(classPath)) {
      jar.stream()
          .map(JarEntry::getName)
          .filter(Pattern.compile("(" + folders + ")/.*\\.class").asMatchPredicate())
          .map(name -> name.substring(0, name.length() - ".class".length()).replace('/', '.'))
          .forEach(OwnClasses::initialize);
    }
  }

  private static void initialize(String name) {
    try {
      Class.forName(name, true, OwnClasses.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError _) {
      // It needs an optional library, so no real start loads it either.
    }
  }
}
