package kemudi.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Browser;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/// Gives tests one [Page] on the shared cluster, and fails a test during which the browser reported
/// an error or a violation of the content security policy.
final class Pages implements ParameterResolver, AfterEachCallback {
  private static final Namespace OURS = Namespace.create(Pages.class);
  private static final String EARLIER_PROBLEMS = "earlier problems";

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Page.class;
  }

  @Override
  public Page resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Store shared = context.getRoot().getStore(OURS);
    if (shared.get(Page.class) == null) {
      // JUnit has Clusters supply the constructor's argument.
      shared.put(
          Page.class,
          context.getExecutableInvoker().invoke(Page.class.getDeclaredConstructors()[0]));
    }
    Page page = shared.get(Page.class, Page.class);
    context.getStore(OURS).put(EARLIER_PROBLEMS, page.browser().problems().size());
    return page;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Integer earlier = context.getStore(OURS).get(EARLIER_PROBLEMS, Integer.class);
    if (earlier != null) {
      Browser browser = context.getStore(OURS).get(Page.class, Page.class).browser();
      List<String> problems = browser.problems();
      browser.open("about:blank"); // or the page would go on asking
      assertThat(problems.subList(earlier, problems.size())).as("the console's errors").isEmpty();
    }
  }
}
