package kemudi.node.pods.pressure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.host.Program;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Timers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/// The machine's own levels. The JDK tells neither of inodes nor of the blocks that a file really
/// takes, so those come from `stat` and `du`.
public final class MachineGauges implements Gauges {
  private static final Logger LOG = LoggerFactory.getLogger(MachineGauges.class);
  private static final String MACHINE = "the machine";

  /// How long a count of inodes stands while more than half are free.
  private static final Duration INODES_STAND = Duration.ofMinutes(1);

  private final Path proc;
  private final List<Path> folders;
  private final Timers timers;
  private List<Level> inodes = List.of();
  private Duration inodesDue = Duration.ZERO;

  /// `folders` are on the disks that hold pods and images.
  public MachineGauges(Path proc, List<Path> folders, Timers timers) {
    this.proc = proc;
    this.folders = folders;
    this.timers = timers;
  }

  @Override
  public List<Level> levels(Signal signal) {
    try {
      List<Level> levels =
          switch (signal) {
            case MEMORY ->
                List.of(
                    new Level(
                        number("meminfo", "MemAvailable:\\s*") << 10,
                        number("meminfo", "MemTotal:\\s*") << 10,
                        MACHINE));
            case DISK ->
                disks()
                    .map(Path::toFile)
                    .map(
                        disk ->
                            new Level(disk.getUsableSpace(), disk.getTotalSpace(), disk.toString()))
                    .toList();
            case INODES -> inodes();
            case PIDS -> {
              long most =
                  Math.min(number("sys/kernel/pid_max", ""), number("sys/kernel/threads-max", ""));
              yield List.of(new Level(most - number("loadavg", "/"), most, MACHINE));
            }
          };
      // Btrfs, for one, has no fixed number of inodes and says that it has none.
      return levels.stream().filter(level -> level.capacity() > 0).toList();
    } catch (IOException | Problem | NumberFormatException e) {
      LOG.debug("cannot measure {}", signal, e);
      return List.of();
    }
  }

  private Stream<Path> disks() {
    return folders.stream().filter(Files::isDirectory);
  }

  private synchronized List<Level> inodes() {
    if (timers.elapsed().compareTo(inodesDue) >= 0) {
      inodes = disks().map(MachineGauges::inodes).toList();
      boolean plenty = inodes.stream().allMatch(level -> level.available() >= level.capacity() / 2);
      inodesDue = timers.elapsed().plus(plenty ? INODES_STAND : Duration.ZERO);
    }
    return inodes;
  }

  private static Level inodes(Path disk) {
    String[] counts =
        Program.of("stat", "-f", "-c", "%d %c", disk.toString()).output().strip().split(" ", 2);
    return new Level(Long.parseLong(counts[0]), Long.parseLong(counts[1]), disk.toString());
  }

  /// It is read in one piece, because the files under `/proc/sys` give nothing to a second read.
  private long number(String file, String before) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(proc.resolve(file)))) {
      Matcher found =
          Pattern.compile(before + "([0-9]+)").matcher(new String(in.readNBytes(4096), UTF_8));
      if (!found.find()) {
        throw new IOException(file + " has no " + before);
      }
      return Long.parseLong(found.group(1));
    }
  }

  @Override
  public Map<Path, Long> sizes(Signal signal, List<Path> measured) {
    Map<Path, Long> sizes = new HashMap<>();
    if (measured.isEmpty()) {
      return sizes;
    }
    List<String> words =
        new ArrayList<>(List.of("du", "-sx", signal == Signal.INODES ? "--inodes" : "-k"));
    measured.forEach(folder -> words.add(folder.toString()));
    // It fails when a file goes while it counts, and has still counted the rest.
    Program.of(words)
        .withTimeout(Duration.ofMinutes(5))
        .run()
        .output()
        .lines()
        .map(line -> line.split("\t", 2))
        .filter(sides -> sides.length == 2)
        .forEach(
            sides ->
                sizes.put(
                    Path.of(sides[1]),
                    Long.parseLong(sides[0]) * (signal == Signal.INODES ? 1 : 1024)));
    return sizes;
  }
}
