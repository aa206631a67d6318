package dev.jfathom.formats.html;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openqa.selenium.By;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.WheelInput;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A real Chromium, used as a person would use the viewer. */
final class Browser implements AutoCloseable {
  /** The row at the bottom of the graph's window. */
  static final int LAST_ROW = -1;

  private static final int ROW_HEIGHT = 20;

  /** It warns of a missing DevTools binding, which these tests do not use. */
  private static final Logger SELENIUM_LOG = Logger.getLogger("org.openqa.selenium");

  private final ChromeDriver driver;
  private int pagesOpened;

  /** Skips the test if Chromium is missing, except in CI. */
  Browser() {
    Optional<Path> chromium = onPath("chromium");
    Optional<Path> chromedriver = onPath("chromedriver");
    assumeTrue(
        (chromium.isPresent() && chromedriver.isPresent()) || "true".equals(System.getenv("CI")),
        "needs chromium and chromedriver on the PATH");
    SELENIUM_LOG.setLevel(Level.SEVERE);
    ChromeOptions options = new ChromeOptions().setBinary(chromium.orElseThrow().toFile());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-smooth-scrolling");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.orElseThrow().toFile())
                .build(),
            options);
    driver.manage().timeouts().implicitlyWait(Duration.ofSeconds(30));
  }

  /** Loads a page afresh, even if only the fragment is new. */
  void open(Path page, String fragment) {
    emulate(1200, 1, "light");
    new Actions(driver, Duration.ZERO).moveToLocation(0, 0).perform();
    driver.get(page.toUri() + "?" + ++pagesOpened + "#" + fragment);
    awaitPage();
  }

  void reload() {
    driver.navigate().refresh();
    awaitPage();
  }

  /** Takes a step that moves through the page's history, and waits until it has arrived. */
  void travel(Runnable step) {
    evaluate("window.arrived = new Promise(done => addEventListener('popstate', () => done()))");
    step.run();
    evaluate("return window.arrived");
  }

  void back() {
    travel(driver.navigate()::back);
  }

  void forward() {
    travel(driver.navigate()::forward);
  }

  void emulate(int width, int pixelRatio, String colourScheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", pixelRatio, "mobile", false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    await(
        "innerWidth === %d && devicePixelRatio === %d && matchMedia('(prefers-color-scheme: %s)').matches"
            .formatted(width, pixelRatio, colourScheme));
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** What a person sees of an element, with each run of white space as one space. */
  String text(String selector) {
    return String.join(" ", texts(selector));
  }

  /** The same for each element that matches and is shown. */
  List<String> texts(String selector) {
    String script =
        """
        return [...document.querySelectorAll(arguments[0])]
          .filter(part => part.checkVisibility())
          .map(part => part.innerText.replace(/\\s+/g, " ").trim());
        """;
    return ((List<?>) driver.executeScript(script, selector))
        .stream().map(String::valueOf).toList();
  }

  /** Points at a row of the graph, at a share of its width, and reads the tooltip. */
  String hover(int row, double across) {
    pointAt(row, across).perform();
    awaitFrame();
    return text("#tooltip");
  }

  void click(String selector) {
    find(selector).click();
  }

  void click(int row, double across) {
    pointAt(row, across).click().perform();
  }

  /** Drags over the timeline, between two shares of its width. */
  void drag(double from, double to) {
    Rectangle lanes = find("#brush").getRect();
    new Actions(driver, Duration.ZERO)
        .moveToLocation(lanes.x + (int) (lanes.width * from), lanes.y + ROW_HEIGHT)
        .clickAndHold()
        .moveToLocation(lanes.x + (int) (lanes.width * to), lanes.y + ROW_HEIGHT)
        .release()
        .perform();
  }

  /** Turns the wheel over the graph, further than any graph is tall. */
  void scrollToEnd() {
    new Actions(driver, Duration.ZERO)
        .scrollFromOrigin(WheelInput.ScrollOrigin.fromElement(find("#graph")), 0, 2_000_000)
        .perform();
    await("graph.scrollTop + graph.clientHeight >= graph.scrollHeight - 1");
    awaitFrame();
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
    awaitFrame();
  }

  /** The red, green and blue of the canvas, above where the row's text is. */
  Object colourAt(int row, double across) {
    awaitFrame();
    return evaluate(
        """
        const canvas = document.querySelector("canvas");
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        copy.drawImage(canvas, -Math.round(canvas.width * %s), -(%d + 3) * devicePixelRatio);
        return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)].join();
        """
            .formatted(across, row * ROW_HEIGHT));
  }

  Object evaluate(String script) {
    return driver.executeScript(script);
  }

  /** What the console has shown since the last call. */
  List<String> console() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }

  /** Scroll, resize and pointer events are delivered as a frame is drawn. */
  private void awaitFrame() {
    driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
  }

  private void await(String condition) {
    driver.executeAsyncScript(
        "const check = () => %s ? arguments[0]() : requestAnimationFrame(check); check();"
            .formatted(condition));
  }

  private void awaitPage() {
    find("body[aria-busy=false]");
  }

  private Actions pointAt(int row, double across) {
    awaitFrame();
    Rectangle canvas = find("canvas").getRect();
    int top = row == LAST_ROW ? canvas.height - ROW_HEIGHT : row * ROW_HEIGHT;
    return new Actions(driver, Duration.ZERO)
        .moveToLocation(canvas.x + (int) (canvas.width * across), canvas.y + top + ROW_HEIGHT / 2);
  }

  private static Optional<Path> onPath(String program) {
    return Arrays.stream(System.getenv("PATH").split(":"))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
