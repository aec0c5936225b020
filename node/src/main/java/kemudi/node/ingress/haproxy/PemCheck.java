package kemudi.node.ingress.haproxy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kemudi.model.host.Program;
import kemudi.model.host.SafeFiles;

/// Asks HAProxy which keys and certificates it would load. It refuses a whole configuration for one
/// that it does not like, and only it knows what its OpenSSL likes.
public final class PemCheck {
  /// What a text is for.
  public enum Use {
    IDENTITY("bind unix@/unused-%d ssl crt %s"),
    AUTHORITY("server s%d unix@/unused ssl ca-file %s");

    private final String line;

    Use(String line) {
      this.line = line;
    }
  }

  private final Path folder;
  private final Use use;
  private Map<String, Boolean> known = Map.of();

  public PemCheck(Haproxy haproxy, Use use) {
    this.folder = haproxy.folder().resolve("trial");
    this.use = use;
  }

  /// Those of the texts that can be used. Each is tried once, for as long as it is asked about.
  public Set<String> usable(Collection<String> texts) throws IOException {
    Map<String, Boolean> verdicts = new HashMap<>(known);
    verdicts.keySet().retainAll(Set.copyOf(texts));
    verdicts.put("", false);
    List<String> fresh =
        texts.stream().filter(text -> !verdicts.containsKey(text)).distinct().toList();
    if (!fresh.isEmpty()) {
      Haproxy.makePrivate(requireNonNull(folder.getParent()));
      try {
        Files.createDirectories(folder);
        for (String text : fresh) {
          Files.writeString(folder.resolve(PemText.fileName(text)), text);
        }
        halve(fresh, verdicts);
      } finally {
        SafeFiles.deleteTree(folder);
      }
    }
    known = verdicts;
    return texts.stream().filter(text -> verdicts.getOrDefault(text, false)).collect(toSet());
  }

  private void halve(List<String> texts, Map<String, Boolean> verdicts) throws IOException {
    boolean good = loads(texts);
    if (good || texts.size() == 1) {
      texts.forEach(text -> verdicts.put(text, good));
    } else {
      halve(texts.subList(0, texts.size() / 2), verdicts);
      halve(texts.subList(texts.size() / 2, texts.size()), verdicts);
    }
  }

  private boolean loads(List<String> texts) throws IOException {
    StringBuilder trial = new StringBuilder("listen trial\n  bind unix@/unused\n");
    for (int i = 0; i < texts.size(); i++) {
      trial
          .append(use.line.formatted(i, folder.resolve(PemText.fileName(texts.get(i)))))
          .append('\n');
    }
    Path file = Files.writeString(folder.resolve("trial.cfg"), trial);
    return Program.of("haproxy", "-c", "-f", file.toString()).run().succeeded();
  }
}
