package kemudi.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import kemudi.e2e.harness.Testnet;
import kemudi.model.host.Program;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// Runs each heat in a JVM of its own, in the network of its hosts, and prints the figures.
@Command(name = "bench", description = "Measures kemudi. docs/performance.md gives the method.")
public final class Bench implements Callable<Integer> {
  enum Format {
    TABLE,
    JSON
  }

  @Parameters(
      paramLabel = "HEAT",
      description = "Any of ${COMPLETION-CANDIDATES}. Without one, all but churn.")
  private List<Heat> heats = Stream.of(Heat.values()).filter(heat -> heat != Heat.CHURN).toList();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "table or json.")
  private Format format = Format.TABLE;

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "N",
      description = "How many nodes or Services, such as 10,100.")
  private List<Integer> sizes = List.of();

  @Option(
      names = "--minutes",
      paramLabel = "N",
      description = "How long churn lasts: 60 unless given.")
  private int minutes = 60;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /// Given to a heat's own process: the name of its hosts.
  @Option(names = "--on", hidden = true)
  private Optional<String> on = Optional.empty();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (minutes < 1
        || sizes.stream().anyMatch(size -> size < 1)
        || !sizes.equals(sizes.stream().distinct().sorted().toList())) {
      System.err.println(
          "bench: --minutes and --sizes take positive numbers, and sizes must rise.");
      return 2;
    }
    if (on.isPresent()) {
      Heat heat = heats.getFirst();
      Optional<Testnet> hosts =
          on.filter(_ -> heat.hosts > 0).map(name -> Testnet.borrowed(name, heat.hosts));
      heat.work.run(
          new Trial(
              hosts,
              sizes,
              Duration.ofMinutes(minutes),
              figure -> System.out.println(figure.line())));
      return 0;
    }
    if (heats.stream().anyMatch(heat -> heat.hosts > 0)
        && !System.getProperty("user.name").equals("root")) {
      System.err.println(
          "bench: every heat but `nodes` makes throwaway hosts, which takes root. Use sudo.");
      return 2;
    }
    List<String> missing =
        heats.stream()
            .flatMap(heat -> heat.programs.stream())
            .distinct()
            .filter(program -> Program.find(program).isEmpty())
            .toList();
    if (!missing.isEmpty()) {
      System.err.println(
          "bench: these heats need "
              + String.join(", ", missing)
              + ". wrk and dnsperf are Debian packages of those names, and sudo ./check installs the rest.");
      return 2;
    }
    Map<Heat, List<Figure>> results = new LinkedHashMap<>();
    boolean failed = false;
    for (Heat heat : heats) {
      List<Figure> figures = new ArrayList<>();
      results.put(heat, figures);
      if (!run(heat, figures)) {
        System.err.println(
            "bench: the heat " + heat + " failed, so some figures are missing: see above.");
        failed = true;
      }
    }
    System.out.print(format == Format.JSON ? json(results) : table(results));
    return failed ? 1 : 0;
  }

  private boolean run(Heat heat, List<Figure> figures) throws IOException, InterruptedException {
    if (heat.hosts == 0) {
      return spawn(List.of(), "none", heat, figures);
    }
    try (Testnet testnet = new Testnet(heat.hosts)) {
      System.err.println(heat + ": on the hosts " + testnet.name());
      return spawn(testnet.fromOutside(), testnet.name(), heat, figures);
    }
  }

  private boolean spawn(List<String> prefix, String hosts, Heat heat, List<Figure> figures)
      throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(prefix);
    words.add(Daemon.jdkTool("java"));
    words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), Bench.class.getName()));
    words.addAll(List.of("--on=" + hosts, "--minutes=" + minutes, heat.toString()));
    sizes.forEach(size -> words.add("--sizes=" + size));
    Process process =
        new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    try (BufferedReader lines = process.inputReader()) {
      lines
          .lines()
          .map(Figure::parse)
          .forEach(
              figure -> {
                System.err.println(
                    heat + ": " + figure.name() + ": " + figure.rounded() + " " + figure.unit());
                figures.add(figure);
              });
    }
    return process.waitFor() == 0;
  }

  private static String table(Map<Heat, List<Figure>> results) {
    StringBuilder text = new StringBuilder();
    results.forEach(
        (heat, figures) ->
            figures.forEach(
                figure ->
                    text.append(
                            "%-11s %-62s %9s %s"
                                .formatted(heat, figure.name(), figure.rounded(), figure.unit())
                                .stripTrailing())
                        .append('\n')));
    return text.toString();
  }

  private static String json(Map<Heat, List<Figure>> results) {
    JsonObject all = JsonObject.EMPTY;
    for (var result : results.entrySet()) {
      all =
          all.with(
              result.getKey().toString(),
              JsonArray.from(
                  result.getValue(),
                  figure ->
                      JsonReader.readObject("{\"value\":" + figure.rounded() + "}")
                          .with("name", figure.name())
                          .with("unit", figure.unit())));
    }
    return JsonWriter.text(all) + "\n";
  }
}
