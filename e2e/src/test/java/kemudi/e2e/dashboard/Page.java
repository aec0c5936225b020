package kemudi.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.UnaryOperator;
import kemudi.e2e.harness.Browser;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/// The dashboard as a person uses it: by what things say. Each step waits for the page.
final class Page implements AutoCloseable {
  private final Host server;
  private final Browser browser;
  private boolean administrator;

  Page(Cluster cluster) {
    server = cluster.server();
    browser = new Browser(cluster.outside());
  }

  Browser browser() {
    return browser;
  }

  /// The address of a path below `/dashboard/`.
  String url(String path) {
    return "https://" + server.address() + ":6443/dashboard/" + path;
  }

  /// Opens a path as the administrator.
  void open(String path) {
    if (!administrator) {
      signIn();
    }
    visit(path);
  }

  /// Opens the page of an object, such as `pods` and `web?tab=logs`, as the administrator.
  void open(Kubectl in, String kind, String name) {
    open("browse/" + kind + "/" + in.namespace() + "/" + name);
  }

  /// Opens a path as whoever is signed in.
  void visit(String path) {
    browser.open(url(path));
  }

  /// With these options for `kemudi dashboard`.
  void signIn(String... options) {
    browser.signIn(server, options);
    browser.find("#sidebar");
    administrator = options.length == 0;
  }

  void signOut() {
    administrator = false;
    browser.click("[aria-label='Sign out']");
    shows("h1", "Sign in");
  }

  /// Waits until the elements that a CSS selector matches show all these texts between them.
  void shows(String selector, String... texts) {
    browser.eventually(
        () ->
            assertThat(String.join("\n", texts(selector)))
                .as(() -> selector + " in: " + texts("body"))
                .contains(texts));
  }

  /// Waits until the elements that it matches are exactly these.
  void lists(String selector, String... texts) {
    browser.eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(texts));
  }

  /// Read in one step, as a live page may change between two.
  List<String> texts(String selector) {
    Object texts =
        browser.script(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)",
            selector);
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  /// All that the document holds, seen or not.
  String source() {
    return (String)
        browser.script(
            "return document.body.outerHTML + (document.querySelector('textarea')?.value ?? '')");
  }

  /// Presses a button or a link of the page's content.
  void press(String label) {
    browser.eventually(() -> control("main", label).click());
  }

  /// Presses a button of the dialog, and waits for it to close.
  void answer(String label) {
    browser.eventually(() -> control("dialog", label).click());
    lists("dialog");
  }

  /// Why a button is disabled. Fails if it is not.
  String obstacleTo(String label) {
    browser.eventually(
        () ->
            assertThat(control("main", label).getDomAttribute("aria-disabled")).isEqualTo("true"));
    return control("main", label).getDomAttribute("title");
  }

  private WebElement control(String within, String label) {
    String path =
        "//%s//*[self::button or self::a][normalize-space()='%s']".formatted(within, label);
    return browser.driver().findElement(By.xpath(path));
  }

  /// Types at the focus.
  void type(CharSequence... keys) {
    new Actions(browser.driver()).sendKeys(keys).perform();
  }

  /// Changes a field's text at once, as pasting does.
  void rewrite(String selector, UnaryOperator<String> change) {
    WebElement field = browser.find(selector);
    browser.script(
        "arguments[0].value = arguments[1];"
            + "arguments[0].dispatchEvent(new Event('input', {bubbles: true}))",
        field,
        change.apply(field.getDomProperty("value")));
  }

  @Override
  public void close() {
    browser.close();
  }
}
