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
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.saltbatch");

    /** All of {@code batch} but its engine. */
    private static final String VALUES = "batch.model batch.spec.. batch.master batch.state batch.plan batch.time";

    @ParameterizedTest
    @CsvSource(textBlock = """
            batch.model,     ''
            batch.time,      batch.model
            batch.judge,     batch.model batch.spec
            batch.spec,      batch.model
            batch.master,    batch.model
            batch.state,     batch.model batch.spec batch.master batch.time
            batch.spec.read, VALUES
            batch.plan,      batch.model batch.spec batch.state batch.time
            batch.decision,  batch.model batch.master batch.state batch.spec
            batch.holds,     batch.model batch.spec batch.state batch.decision
            monitor,         VALUES batch.decision scheduler.port setup pattern
            batch.link,      batch.model batch.master batch.time
            batch.engine,    batch..
            scheduler..,     batch.. service.view setup logging
            calendar,        VALUES
            pattern,         ''
            template,        VALUES salt.format pattern
            schedule,        VALUES calendar
            service..,       VALUES logging template schedule calendar scheduler.port security salt.format setup
            salt..,          VALUES scheduler.port setup logging
            store..,         VALUES calendar schedule scheduler.port service.port service.view salt.format setup logging
            api,             VALUES service service.view security salt.format logging
            dashboard,       VALUES service service.view security salt.format
            gateway,         VALUES service service.view scheduler.port salt.format setup logging
            webhook,         VALUES scheduler.port service.view security setup logging
            metrics,         VALUES scheduler.port
            doctor,          salt.api store setup monitor
            backup,          batch.state cli store.. setup
            cli,             batch.model salt.format setup
            security,        setup
            setup,           ''
            logging,         setup
            """)
    void aPackageImportsOnlyWhatItMay(String name, String allowed) {
        String[] permitted = Stream.of((name + " " + allowed.replace("VALUES", VALUES)).split(" ", 0))
                .map(other -> "dev.saltbatch." + other)
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage(permitted[0])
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
    void theRootHoldsOnlyTheMainClassAndNoPackageIsAHeap() {
        Map<String, Long> sizes = MAIN.stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
        assertThat(sizes)
                .containsEntry("dev.saltbatch", 1L)
                .allSatisfy((name, size) -> assertThat(size).as(name).isLessThanOrEqualTo(36));
    }

    @Test
    void everyPackageIsCheckedForNulls() {
        assertThat(MAIN).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }
}
