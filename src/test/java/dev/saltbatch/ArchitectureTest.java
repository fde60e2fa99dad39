package dev.saltbatch;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.saltbatch");

    @ParameterizedTest
    @CsvSource({
        "batch,     ''",
        "scheduler, batch..",
        "salt,      batch.. scheduler.port",
        "store,     batch.. scheduler.port",
        "api,       batch.. scheduler..",
        "dashboard, batch.. scheduler..",
        "webhook,   batch.. scheduler.port",
        "metrics,   batch.. scheduler.port",
        "doctor,    salt store",
        "cli,       ''",
        "gateway,   batch.. scheduler..",
        "security,  ''"
    })
    void aPackageImportsOnlyWhatItMay(String name, String allowed) {
        String own = "dev.saltbatch." + name + "..";
        String[] permitted = Stream.concat(
                        Stream.of(own, "dev.saltbatch"),
                        Stream.of(allowed.split(" ", -1)).map(other -> "dev.saltbatch." + other))
                .filter(pattern -> !pattern.equals("dev.saltbatch."))
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyDependOnClassesThat(JavaClass.Predicates.resideOutsideOfPackage("dev.saltbatch..")
                        .or(JavaClass.Predicates.resideInAnyPackage(permitted)))
                .check(MAIN);
    }

    @Test
    void theRulesArePlainJavaWithNoInputOutputAndNoClock() {
        classes()
                .that()
                .resideInAPackage("dev.saltbatch.batch..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.saltbatch.batch..",
                        "java.lang..",
                        "java.util..",
                        "java.time..",
                        "java.math",
                        "java.nio.charset",
                        "org.jspecify..")
                .check(MAIN);
        noClasses()
                .that()
                .resideInAPackage("dev.saltbatch.batch..")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Thread.class, Clock.class, InstantSource.class)
                .check(MAIN);
    }

    @Test
    void everyPackageIsCheckedForNulls() {
        assertThat(MAIN).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }
}
