package dev.saltbatch.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.results.Results;
import com.deque.html.axecore.selenium.AxeBuilder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** Headless Chromium, from the PATH. */
public final class Browser implements AutoCloseable {
    private final ChromeDriver driver;
    private final String base;

    public Browser(String base) {
        this.base = base;
        var options = new ChromeOptions()
                .setBinary(
                        onPath("chromium", "chromium-browser", "google-chrome").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--ignore-certificate-errors",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--hide-scrollbars",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--user-data-dir=" + Scratch.folder());
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver").toFile())
                        .build(),
                options);
        resize(1280, 800);
    }

    private static Path onPath(String... names) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(names[0] + " is not on the PATH."));
    }

    public void open(String path) {
        driver.get(base + path);
    }

    public void back() {
        driver.navigate().back();
    }

    public void reload() {
        driver.navigate().refresh();
    }

    public String value(String field) {
        return driver.findElement(By.name(field)).getDomProperty("value");
    }

    public String cookie(String name) {
        return name + "=" + driver.manage().getCookieNamed(name).getValue();
    }

    public void forgetCookies() {
        driver.manage().deleteAllCookies();
    }

    /** Presses the mouse button on something, and lets it go after {@code meanwhile}. */
    public void clickSlowly(String selector, Runnable meanwhile) {
        new Actions(driver)
                .clickAndHold(driver.findElement(By.cssSelector(selector)))
                .perform();
        meanwhile.run();
        new Actions(driver).release().perform();
    }

    public String path() {
        return URI.create(driver.getCurrentUrl()).getPath();
    }

    public Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    public String text(String selector) {
        return String.valueOf(run("return document.querySelector(arguments[0])?.innerText ?? ''", selector));
    }

    public long count(String selector) {
        return (Long) run("return document.querySelectorAll(arguments[0]).length", selector);
    }

    public void awaitText(String selector, String part) {
        Patience.until(() -> text(selector), text -> text.contains(part));
    }

    public void type(String field, CharSequence... keys) {
        if (count(".yaml textarea[name='" + field + "']") > 0) {
            awaitEditor();
            run("document.querySelector('.CodeMirror').CodeMirror.setValue(arguments[0])", String.join("", keys));
            return;
        }
        var input = driver.findElement(By.name(field));
        input.clear();
        input.sendKeys(keys);
    }

    public void awaitEditor() {
        Patience.until(() -> count(".yaml") == count(".CodeMirror"));
    }

    /** For a list to choose from, and for a date or a time, whose keys depend on the browser's language. */
    public void set(String field, String value) {
        run(
                "const field = document.getElementsByName(arguments[0])[0]; field.value = arguments[1]; field.dispatchEvent(new Event('input', {bubbles: true}))",
                field,
                value);
    }

    public void tick(String field) {
        driver.findElement(By.name(field)).click();
    }

    public void upload(String field, Path file) {
        driver.findElement(By.name(field)).sendKeys(file.toAbsolutePath().toString());
    }

    /** To whatever has the focus. */
    public void press(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    /** Presses Tab until that has the focus. */
    public void tabTo(String selector) {
        Patience.until(() -> count(selector) > 0);
        for (int presses = 0;
                run("return document.activeElement.matches(arguments[0])", selector)
                        .equals(false);
                presses++) {
            assertThat(presses).as("Tab reaches " + selector).isLessThan(200);
            new Actions(driver).sendKeys(Keys.TAB).perform();
        }
    }

    public void useZone(String zone) {
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", zone));
    }

    public void downloadTo(Path folder) {
        driver.executeCdpCommand(
                "Browser.setDownloadBehavior", Map.of("behavior", "allow", "downloadPath", folder.toString()));
    }

    /** What axe finds to be serious or critical on the page. */
    public List<String> barriers() {
        Results results = new AxeBuilder().disableIframeTesting().analyze(driver);
        assertThat(results.getPasses())
                .as("what axe has checked: " + results.getErrorMessage())
                .isNotEmpty();
        return results.getViolations().stream()
                .filter(rule -> List.of("serious", "critical").contains(rule.getImpact()))
                .map(rule -> rule.getId() + ": " + rule.getNodes().get(0).getHtml() + " "
                        + rule.getNodes().get(0).getFailureSummary())
                .toList();
    }

    /** Clicks something, and waits for the page that it leads to, or for the answer to its form. */
    public void follow(String selector) {
        Patience.until(() -> count(selector) > 0);
        run(
                "window.left = true; document.querySelector(arguments[0]).click(); window.sent = !!document.querySelector('[aria-busy]')",
                selector);
        Patience.until(() -> {
            try {
                return run("return window.left ? window.sent && !document.querySelector('[aria-busy]') : document.readyState === 'complete'")
                        .equals(true);
            } catch (WebDriverException betweenPages) {
                return false;
            }
        });
    }

    /** What the content security policy has blocked, and what scripts have thrown. */
    public List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(entry -> entry.getMessage())
                .filter(message -> message.contains("Content Security Policy")
                        || message.contains("Uncaught")
                        || message.contains("status of 5"))
                .toList();
    }

    public void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    public void useDarkScheme(boolean dark) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light"))));
    }

    /** Saves the whole page under {@code target/screenshots}, for people to look at, and checks that it fits its width. */
    public void photograph(String name) throws IOException {
        int width = ((Long) run("return innerWidth")).intValue();
        assertThat((Long) run("return document.documentElement.scrollWidth"))
                .as("the width of " + name)
                .isLessThanOrEqualTo(width);
        resize(width, Math.min(2000, ((Long) run("return document.body.offsetHeight")).intValue()));
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
        resize(width, 800);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
