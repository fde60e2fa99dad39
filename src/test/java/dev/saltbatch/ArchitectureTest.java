package dev.saltbatch;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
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
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.saltbatch");

    /** The values that the rules take and give, as opposed to the rules themselves. */
    private static final String VALUES = "batch.model batch.spec batch.master batch.state batch.plan batch.time";

    /** What every part of the service may use. */
    private static final String BASICS = VALUES + " setup logging salt salt.format request..";

    /** Each top-level package, and what it may use beside itself. Two dots take in the packages below. */
    private static final String ALLOWED = """
            batch
            setup
            logging     setup
            salt        VALUES setup logging
            request     VALUES salt.format setup
            store       BASICS
            upgrade     BASICS store..
            security    BASICS store..
            monitor     BASICS batch.decision
            definition  BASICS store.. security
            query       BASICS store.. security
            calendar    BASICS store.. security definition
            pool        BASICS store.. security definition
            events      BASICS store.. query
            summary     BASICS store.. security query
            steering    BASICS store.. security query
            webhook     BASICS store.. security query events
            submission  BASICS store.. security query calendar pool monitor steering
            rollout     BASICS store.. security query steering submission summary webhook
            machine     BASICS store.. security query rollout.rules rollout.standing
            template    BASICS store.. security query calendar definition submission
            schedule    BASICS store.. security definition calendar submission rollout template webhook
            scheduler   BASICS salt.peers store.. batch.. query calendar pool events monitor webhook upgrade
            metrics     BASICS store.. scheduler pool rollout..
            api         BASICS security FEATURES
            dashboard   BASICS security FEATURES
            gateway     BASICS query steering submission
            doctor      setup salt.. store.. monitor upgrade gateway
            backup      batch.state setup store.. upgrade
            cli         batch.model setup salt.format doctor backup
            """.replace(
                    "FEATURES",
                    "query machine events summary steering submission rollout.. definition calendar template schedule pool")
            .replace("BASICS", BASICS)
            .replace("VALUES", VALUES);

    static Stream<String> topLevelPackages() {
        return MAIN.getPackage("dev.saltbatch").getSubpackages().stream()
                .map(JavaPackage::getRelativeName)
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("topLevelPackages")
    void aPackageImportsOnlyWhatItMay(String name) {
        String line = ALLOWED.lines()
                .filter(one -> (one + " ").startsWith(name + " "))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Add a line for " + name + " to ALLOWED."));
        usesOnly(name + "..", name + ".. " + line);
    }

    @Test
    void theValuesKnowNothingOfTheRules() {
        usesOnly(VALUES, VALUES);
    }

    private static void usesOnly(String users, String allowed) {
        classes()
                .that()
                .resideInAnyPackage(packages(users))
                .should()
                .onlyDependOnClassesThat(JavaClass.Predicates.resideOutsideOfPackage("dev.saltbatch..")
                        .or(JavaClass.Predicates.resideInAnyPackage(packages(allowed))))
                .check(MAIN);
    }

    private static String[] packages(String names) {
        return Stream.of(names.split(" +", 0))
                .map(name -> "dev.saltbatch." + name)
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.saltbatch.(*)..", "dev.saltbatch.(**)"})
    void thereIsNoCycleBetweenPackages(String slice) {
        slices().matching(slice).should().beFreeOfCycles().check(MAIN);
    }

    /** The commands that run without the service have nothing to inject a clock. */
    @Test
    void theServiceTakesTheTimeFromTheInjectedClock() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("cli.. doctor backup"))
                .and()
                .doNotHaveFullyQualifiedName("dev.saltbatch.setup.SteadyClock")
                .should()
                .accessTargetWhere(
                        describe(
                                "it reads the machine's clock",
                                access -> access.getTarget()
                                        .getFullName()
                                        .matches(
                                                "java\\.time\\.\\w+\\.(now|system|systemUTC|systemDefaultZone)\\(.*|java\\.lang\\.System\\.currentTimeMillis.*|java\\.util\\.Date\\.<init>\\(\\)")))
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
