package dev.saltbatch.lab;

import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs a class's tests twice: where the week begins on Sunday, and where it begins on Monday and "i" has another capital. */
@ParameterizedClass(name = "in {0}, {1}")
@CsvSource({"en-US, America/Los_Angeles", "tr-TR, Pacific/Kiritimati"})
public abstract class Abroad {
    private final Locale usualLocale = Locale.getDefault();
    private final TimeZone usualZone = TimeZone.getDefault();

    @Parameter(0)
    String locale;

    @Parameter(1)
    String zone;

    @BeforeEach
    void goThere() {
        Locale.setDefault(Locale.forLanguageTag(locale));
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
    }

    @AfterEach
    void comeBack() {
        Locale.setDefault(usualLocale);
        TimeZone.setDefault(usualZone);
    }
}
