package kemudi.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// A program for [ShadedJarIT]. It prints the kubeconfig of one of two clusters, keeps them until
/// its input ends, and prints the threads that they leave.
final class Guest {
  /// Those on which the JDK runs everyone's virtual threads.
  private static final Pattern OF_THE_JDK =
      Pattern.compile("ForkJoinPool-\\d+-.*|VirtualThread-unblocker|.*-Poller|MasterPoller");

  private static final String NETTYS_SHARED = "globalEventExecutor";

  private Guest() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path dumps = Path.of(arguments[0]);
    Set<String> before = threads(dumps.resolve("before"));
    try (KemudiCluster used = KemudiCluster.start(2);
        var _ = KemudiCluster.start()) {
      System.out.println(used.kubeconfig());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
    Set<String> left = threads(dumps.resolve("after"));
    left.removeAll(before);
    // Netty's shared thread may be woken once more, and must then end by itself.
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith(NETTYS_SHARED) && !thread.join(Duration.ofSeconds(30))) {
        System.out.println(thread);
      }
    }
    left.stream().filter(thread -> !thread.contains(NETTYS_SHARED)).forEach(System.out::println);
  }

  /// A dump, unlike a thread group, also shows virtual threads.
  private static Set<String> threads(Path file) throws IOException {
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
    return Pattern.compile("(?m)^#\\d+ \"(.*)\"")
        .matcher(Files.readString(file, UTF_8))
        .results()
        .filter(thread -> !OF_THE_JDK.matcher(thread.group(1)).matches())
        .map(thread -> thread.group())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
