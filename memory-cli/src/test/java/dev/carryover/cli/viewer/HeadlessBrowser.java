package dev.carryover.cli.viewer;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.support.ui.WebDriverWait;

/// Headless Chromium from the PATH. Since both executables are specified, Selenium downloads
/// nothing and sends no telemetry.
final class HeadlessBrowser implements AutoCloseable {
  private final ChromeDriver driver;

  HeadlessBrowser(Path tempDirectory) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(findExecutable("chromium", "chromium-browser", "google-chrome"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + tempDirectory.resolve("profile"));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(findExecutable("chromedriver"))
                .withEnvironment(Map.of("HOME", tempDirectory.toString()))
                .build(),
            options);
  }

  private static File findExecutable(String... names) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(directory -> Stream.of(names).map(name -> new File(directory, name)))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError("These tests need " + names[0] + " on the PATH."));
  }

  void setViewport(int width, int height, String colorScheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
  }

  void openUrl(String url) {
    driver.get(url);
  }

  WebElement findElement(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  List<WebElement> findElements(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  String getText(String selector) {
    return (String)
        executeScript("return document.querySelector(arguments[0])?.textContent ?? ''", selector);
  }

  List<String> getTexts(String selector) {
    Object texts =
        executeScript(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)",
            selector);
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  Object executeScript(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /// Clicks the element that matches `selector`, and waits until the next page has loaded.
  void clickAndWaitForPage(String selector) {
    runAndWaitForPage(
        () -> new Actions(driver).moveToElement(findElement(selector)).click().perform());
  }

  void pressKeys(CharSequence keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /// Presses `key`, and waits until the next page has loaded.
  void pressKeyAndWaitForPage(CharSequence key) {
    runAndWaitForPage(() -> pressKeys(key));
  }

  void goBack() {
    driver.navigate().back();
  }

  /// Clicks at the viewport coordinates `x` and `y`, as click number `clickCount` of a series.
  void clickAtPoint(int x, int y, int clickCount) {
    for (String type : List.of("mousePressed", "mouseReleased")) {
      driver.executeCdpCommand(
          "Input.dispatchMouseEvent",
          Map.of("type", type, "x", x, "y", y, "button", "left", "clickCount", clickCount));
    }
  }

  /// Runs `action`, and waits until the next page has loaded.
  void runAndWaitForPage(Runnable action) {
    executeScript("window.isPreviousPage = true");
    action.run();
    waitUntil(() ->
        executeScript("return !window.isPreviousPage && document.readyState === 'complete'")
            .equals(true));
  }

  void waitUntil(BooleanSupplier condition) {
    new WebDriverWait(driver, Duration.ofSeconds(30), Duration.ofMillis(25))
        .ignoring(StaleElementReferenceException.class)
        .withMessage(() -> getText("main"))
        .until(_ -> condition.getAsBoolean());
  }

  void saveScreenshot(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
