package dev.jfathom.formats.html;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.TestProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * A test of a page. All share one browser, and none may leave anything on its console, which is
 * also where the page's policy reports a request.
 */
@Tag("external")
abstract class PageTest {
  Browser browser;

  @TempDir Path folder;

  @RegisterExtension
  final BeforeEachCallback lendBrowser =
      context ->
          browser =
              context
                  .getRoot()
                  .getStore(ExtensionContext.Namespace.GLOBAL)
                  .computeIfAbsent(Browser.class, _ -> new Browser(), Browser.class);

  @AfterEach
  void theConsoleIsQuiet() {
    if (browser != null) {
      assertThat(browser.console()).isEmpty();
    }
  }

  void open(TestProfile profile, ViewOptions.Builder options) throws IOException {
    open(profile, options, "");
  }

  void open(TestProfile profile, ViewOptions.Builder options, String fragment) throws IOException {
    browser.open(
        Files.write(folder.resolve("page.html"), profile.bytes("html", options)), fragment);
  }
}
