package kemudi.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.stream.Stream;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Lifecycle;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/// Headless Chromium with an empty profile, in the network of a throwaway host, from which nothing
/// else can be reached. Its driver stays on the machine's loopback and talks to it through a pipe.
public final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Lifecycle parts = new Lifecycle();
  private final ChromeDriver driver;
  private final List<String> problems = new ArrayList<>();

  public Browser(Host host) {
    try {
      Path folder = Files.createTempDirectory("kemudi-browser");
      parts.own(() -> SafeFiles.deleteTree(folder));
      ChromeDriverService service =
          parts.own(
              new ChromeDriverService.Builder()
                  .usingDriverExecutable(onPath("chromedriver").toFile())
                  .build());
      driver = new ChromeDriver(service, options(launcher(host, folder), folder));
      parts.own(driver::quit);
    } catch (IOException | RuntimeException e) {
      parts.close();
      throw new IllegalStateException("Chromium did not start", e);
    }
    resize(1280, 800);
  }

  private static Path launcher(Host host, Path folder) throws IOException {
    Path script = folder.resolve("chromium");
    Files.writeString(
        script, "#!/bin/sh\nexec " + String.join(" ", host.networkPrefix()) + " chromium \"$@\"\n");
    return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
  }

  private static ChromeOptions options(Path launcher, Path folder) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(launcher.toFile())
            .addArguments(
                "--headless",
                "--remote-debugging-pipe",
                "--user-data-dir=" + folder.resolve("profile"),
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-dev-shm-usage",
                "--disable-gpu",
                "--disable-quic",
                "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // without which it will not start as root
    }
    options.setAcceptInsecureCerts(true);
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.SEVERE);
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    return options;
  }

  private static Path onPath(String program) {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH: run ./check"));
  }

  public ChromeDriver driver() {
    return driver;
  }

  public void open(String url) {
    driver.get(url);
  }

  /// Opens the link that `kemudi dashboard` prints on a server, given these options.
  public void signIn(Host server, String... options) {
    open("about:blank"); // or a link that differs only after its # would not be loaded
    open(
        server
            .kemudi(
                Stream.concat(Stream.of("dashboard"), Stream.of(options)).toArray(String[]::new))
            .output());
  }

  /// Waits for assertions to hold, through a page that is still being drawn.
  public void eventually(ThrowingRunnable assertions) {
    Awaitility.await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .pollInSameThread()
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(assertions);
  }

  /// The first element that a CSS selector matches, once there is one.
  public WebElement find(String selector) {
    AtomicReference<WebElement> found = new AtomicReference<>();
    eventually(() -> found.set(driver.findElement(By.cssSelector(selector))));
    return found.get();
  }

  /// What that element shows.
  public String text(String selector) {
    AtomicReference<String> text = new AtomicReference<>();
    eventually(() -> text.set(driver.findElement(By.cssSelector(selector)).getText()));
    return text.get();
  }

  /// Clicks that element, once it can be clicked.
  public void click(String selector) {
    eventually(() -> driver.findElement(By.cssSelector(selector)).click());
  }

  /// Runs a function's body in the page, and waits for a promise that it returns.
  public Object script(String body, Object... arguments) {
    return driver.executeScript(body, arguments);
  }

  /// The console's errors so far: exceptions, violations of the content security policy, and files
  /// that did not load. A call that the server refused is left out, as a page may expect that.
  public List<String> problems() {
    driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(entry -> entry.getMessage())
        .filter(
            message -> !message.matches("(?s)\\S+/dashboard/-/\\S+ - Failed to load resource.*"))
        .forEach(problems::add);
    return List.copyOf(problems);
  }

  /// Sets the size of the page, in CSS pixels.
  public void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  public void preferDark(boolean dark) {
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of(
            "features",
            List.of(Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light"))));
  }

  public void screenshot(Path png) {
    try {
      Files.write(png, driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    parts.close();
  }
}
