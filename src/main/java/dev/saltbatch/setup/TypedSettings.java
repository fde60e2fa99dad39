package dev.saltbatch.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.origin.OriginTrackedValue;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Gives the settings of a YAML file as they were typed. Spring's reader makes 90 of {@code 1:30} and 8 of the password
 * {@code 010}, before anything knows which type the setting has.
 */
final class TypedSettings implements EnvironmentPostProcessor {
    private static final Pattern WORD = Pattern.compile("[\\w.+-]++(?::[\\d._]++)*+");

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        for (var source : environment.getPropertySources()) {
            if (source instanceof OriginTrackedMapPropertySource file) {
                var settings = new LinkedHashMap<>(file.getSource());
                settings.replaceAll((name, value) -> name.startsWith("saltbatch.") ? typed(value) : value);
                environment
                        .getPropertySources()
                        .replace(file.getName(), new OriginTrackedMapPropertySource(file.getName(), settings, true));
            }
        }
    }

    private static Object typed(Object setting) {
        if (!(setting instanceof OriginTrackedValue tracked
                && (tracked.getValue() instanceof Number || tracked.getValue() instanceof Boolean)
                && tracked.getOrigin() instanceof TextResourceOrigin origin
                && origin.getResource() != null
                && origin.getLocation() != null)) {
            return setting;
        }
        try {
            List<String> lines = origin.getResource()
                    .getContentAsString(UTF_8)
                    .replace("\uFEFF", "")
                    .lines()
                    .toList();
            String line = lines.stream()
                    .skip(origin.getLocation().getLine())
                    .findFirst()
                    .orElse("");
            Matcher word = WORD.matcher(line.codePoints()
                    .skip(origin.getLocation().getColumn())
                    .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append));
            return word.lookingAt() ? OriginTrackedValue.of(word.group(), origin) : setting;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
